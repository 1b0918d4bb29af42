/* Hands NumPy arrays to hx_batch_eval_arrays. Through ctypes, finding each array's address alone
 * would cost more than this whole call. It takes only plain cases, and returns None for the rest,
 * which evaluation.py converts or refuses. It uses Python's stable ABI, and nothing of NumPy's. */
#include <Python.h>
#include <hotexpr.h>
#include <string.h>

/* Newer headers take None and its kin to be immortal, and these macros of theirs then return one
 * without a reference, whatever Py_LIMITED_API says. On 3.11 that frees it in the end. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED
#undef Py_RETURN_RICHCOMPARE

/* The items of a plan, and of one of its engines. */
enum { SLOTS, INPUT_COUNT, PARAM_COUNT, OUTPUT_COUNT, ENGINES, NDARRAY, EMPTY, TAKE_ERROR,
       DOUBLE, FLOAT /* the two dtypes */ };
enum { ENTRY, BATCH };
enum { MAX_RANK = 64 };

static PyObject *plan_name, *dtype_name;

/* The C call in either precision. */
typedef hx_status (*entry_point)(const void *, const hx_array *, size_t, const double *, size_t,
                                 const hx_array *, size_t, hx_error **);

/* The inputs, parameters and outputs each have a slot, in that order. */
typedef struct {
  PyObject *value; /* borrowed */
  Py_buffer view;  /* if it is an array */
  union {
    double wide;
    float narrow;
  } number;
} slot;

typedef struct {
  Py_ssize_t rank, lengths[MAX_RANK]; /* the last axis first */
} extent;

/* Broadcasts `all` with one more shape, as NumPy does. If that does not fit, `all` stays. */
static bool broadcast(extent *all, Py_ssize_t rank, const Py_ssize_t *shape) {
  for (Py_ssize_t back = 0; back < rank && back < all->rank; back++) {
    Py_ssize_t own = shape[rank - 1 - back], full = all->lengths[back];
    if (own != full && own != 1 && full != 1) return false;
  }
  for (Py_ssize_t back = 0; back < rank; back++)
    if (back >= all->rank || all->lengths[back] == 1) all->lengths[back] = shape[rank - 1 - back];
  if (rank > all->rank) all->rank = rank;
  return true;
}

static PyObject *shape_of(const extent *all) {
  PyObject *shape = PyTuple_New(all->rank);
  for (Py_ssize_t i = 0; shape && i < all->rank; i++)
    PyTuple_SetItem(shape, i, PyLong_FromSsize_t(all->lengths[all->rank - 1 - i]));
  return shape;
}

typedef struct {
  PyObject *plan, *ndarray;
  Py_ssize_t inputs, params, outputs;
  slot *slots;
  hx_array *arrays;
  double *numbers; /* the parameters, which are doubles for a float call too */
  int precision; /* DOUBLE or FLOAT: that of all the arrays, since operands.py settles any mixture */
  extent *points;
} call;

/* Puts each value in its slot, and the destination in the first output's. */
static bool bind(call *c, PyObject *values, PyObject *named) {
  Py_ssize_t needed = c->inputs + c->params, given = PyTuple_Size(values), position = 0;
  if (given > needed) return false;
  for (Py_ssize_t i = 0; i < given; i++) c->slots[i].value = PyTuple_GetItem(values, i);
  PyObject *name, *value;
  while (named && PyDict_Next(named, &position, &name, &value)) {
    PyObject *index = PyDict_GetItem(PyTuple_GetItem(c->plan, SLOTS), name);
    if (!index) return false;
    Py_ssize_t i = PyLong_AsSsize_t(index);
    if (c->slots[i].value) return false;
    c->slots[i].value = value;
    given += i < needed;
  }
  return given == needed;
}

static bool take_number(slot *s) {
  if (!PyFloat_Check(s->value) && !PyLong_Check(s->value)) return false;
  s->number.wide = PyFloat_AsDouble(s->value);
  return !PyErr_Occurred();
}

static bool take_array(call *c, Py_ssize_t i, int flags) {
  slot *s = &c->slots[i];
  if ((PyObject *)Py_TYPE(s->value) != c->ndarray) return false;
  if (PyObject_GetBuffer(s->value, &s->view, flags) != 0) return false;
  int precision = s->view.itemsize == sizeof(float) ? FLOAT : DOUBLE;
  if (c->precision && c->precision != precision) return false;
  c->precision = precision;
  /* Quicker than asking for the buffer's format, which NumPy writes anew each time. */
  PyObject *dtype = PyObject_GetAttr(s->value, dtype_name);
  PyObject *wanted = PyTuple_GetItem(c->plan, precision);
  bool native = dtype && PyObject_RichCompareBool(dtype, wanted, Py_EQ) == 1;
  Py_XDECREF(dtype);
  c->arrays[i] = (hx_array){s->view.buf, (size_t)s->view.ndim, (const size_t *)s->view.shape,
                            (const ptrdiff_t *)s->view.strides};
  return native && s->view.ndim <= MAX_RANK;
}

static bool take_values(call *c) {
  for (Py_ssize_t i = 0; i < c->inputs + c->params; i++)
    if (!(i < c->inputs && take_array(c, i, PyBUF_STRIDED_RO)) && !take_number(&c->slots[i]))
      return false;
  if (!c->precision) c->precision = DOUBLE;
  for (Py_ssize_t i = 0; i < c->inputs; i++) {
    slot *s = &c->slots[i];
    if (!broadcast(c->points, s->view.ndim, s->view.shape)) return false;
    if (s->view.obj) continue;
    if (c->precision == FLOAT) s->number.narrow = (float)s->number.wide;
    c->arrays[i].data = &s->number;
  }
  for (Py_ssize_t i = 0; i < c->params; i++) c->numbers[i] = c->slots[c->inputs + i].number.wide;
  return true;
}

static PyObject *new_outputs(call *c, PyObject *dtype) {
  bool some_c = false, some_fortran = false;
  for (Py_ssize_t i = 0; i < c->inputs; i++) {
    const Py_buffer *view = &c->slots[i].view;
    if (view->ndim < 2) continue;
    some_c |= !PyBuffer_IsContiguous(view, 'F');
    some_fortran |= !PyBuffer_IsContiguous(view, 'C');
  }
  PyObject *shape =
      c->points->rank == 1 ? PyLong_FromSsize_t(c->points->lengths[0]) : shape_of(c->points);
  PyObject *outputs = shape ? PyTuple_New(c->outputs) : NULL;
  PyObject *order = some_fortran && !some_c ? PyUnicode_FromString("F") : NULL;
  for (Py_ssize_t i = 0; outputs && i < c->outputs; i++) {
    PyObject *empty = PyTuple_GetItem(c->plan, EMPTY);
    /* Double is the default, and NumPy takes a while to read a dtype. */
    bool plain = c->precision == DOUBLE && !order;
    PyObject *array = PyObject_CallFunctionObjArgs(empty, shape, plain ? NULL : dtype, order, NULL);
    if (array) PyTuple_SetItem(outputs, i, array);
    else Py_CLEAR(outputs);
  }
  Py_XDECREF(order);
  Py_XDECREF(shape);
  return outputs;
}

static bool take_outputs(call *c, PyObject *outputs) {
  if (PyTuple_Size(outputs) != c->outputs) return false;
  for (Py_ssize_t i = 0, first = c->inputs + c->params; i < c->outputs; i++) {
    c->slots[first + i].value = PyTuple_GetItem(outputs, i);
    if (!take_array(c, first + i, PyBUF_STRIDED)) return false;
  }
  return true;
}

static bool run(call *c, PyObject *engine) {
  entry_point entry = (entry_point)(uintptr_t)PyLong_AsVoidPtr(PyTuple_GetItem(engine, ENTRY));
  const void *batch = PyLong_AsVoidPtr(PyTuple_GetItem(engine, BATCH));
  hx_error *error;
  PyThreadState *thread = PyEval_SaveThread();
  hx_status status = entry(batch, c->arrays, (size_t)c->inputs, c->numbers, (size_t)c->params,
                           c->arrays + c->inputs + c->params, (size_t)c->outputs, &error);
  PyEval_RestoreThread(thread);
  if (status == HX_OK) return true;
  PyObject *take_error = PyTuple_GetItem(c->plan, TAKE_ERROR);
  PyObject *exception = PyObject_CallFunction(take_error, "N", PyLong_FromVoidPtr(error));
  if (exception) PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
  Py_XDECREF(exception);
  return false;
}

/* Replaces each new array without axes by its number, as NumPy's own functions do. */
static bool unwrap(PyObject *outputs) {
  PyObject *no_index = PyTuple_New(0);
  for (Py_ssize_t i = 0; no_index && i < PyTuple_Size(outputs); i++) {
    PyObject *number = PyObject_GetItem(PyTuple_GetItem(outputs, i), no_index);
    if (!number || PyTuple_SetItem(outputs, i, number) != 0) break;
  }
  Py_XDECREF(no_index);
  return !PyErr_Occurred();
}

static PyObject *decline(void) {
  PyErr_Clear();
  return Py_NewRef(Py_None);
}

static PyObject *evaluate_call(call *c, PyObject *values, PyObject *named) {
  if (!bind(c, values, named) || !take_values(c)) return decline();
  PyObject *dtype = PyTuple_GetItem(c->plan, c->precision);
  PyObject *engine = PyDict_GetItem(PyTuple_GetItem(c->plan, ENGINES), dtype);
  if (!engine) return decline();
  slot *first = &c->slots[c->inputs + c->params];
  PyObject *out = first->value == Py_None ? NULL : first->value;
  PyObject *outputs = !out                 ? new_outputs(c, dtype)
                      : PyTuple_Check(out) ? Py_NewRef(out)
                                           : PyTuple_Pack(1, out);
  if (!outputs) return NULL;
  PyObject *result = NULL;
  if (!take_outputs(c, outputs))
    result = decline();
  else if (run(c, engine) && (out || first->view.ndim > 0 || unwrap(outputs)))
    result = Py_NewRef(c->outputs == 1 ? PyTuple_GetItem(outputs, 0) : outputs);
  Py_DECREF(outputs);
  return result;
}

static PyObject *evaluate_plan(PyObject *plan, PyObject *values, PyObject *named) {
  extent points;
  points.rank = 0;
  call c = {.plan = plan,
            .points = &points,
            .ndarray = PyTuple_GetItem(plan, NDARRAY),
            .inputs = PyLong_AsSsize_t(PyTuple_GetItem(plan, INPUT_COUNT)),
            .params = PyLong_AsSsize_t(PyTuple_GetItem(plan, PARAM_COUNT)),
            .outputs = PyLong_AsSsize_t(PyTuple_GetItem(plan, OUTPUT_COUNT))};
  Py_ssize_t total = c.inputs + c.params + c.outputs;
  slot few[16];
  size_t bytes = (size_t)total * (sizeof(slot) + sizeof(hx_array) + sizeof(double));
  c.slots = bytes <= sizeof few ? few : PyMem_Malloc(bytes);
  if (!c.slots) return PyErr_NoMemory();
  memset(c.slots, 0, bytes);
  c.arrays = (hx_array *)(c.slots + total);
  c.numbers = (double *)(void *)(c.arrays + total);
  PyObject *result = evaluate_call(&c, values, named);
  for (Py_ssize_t i = 0; i < total; i++) PyBuffer_Release(&c.slots[i].view);
  if (c.slots != few) PyMem_Free(c.slots);
  return result;
}

static PyObject *evaluate(PyObject *module, PyObject *args) {
  (void)module;
  PyObject *plan, *values, *named;
  if (!PyArg_ParseTuple(args, "O!O!O!", &PyTuple_Type, &plan, &PyTuple_Type, &values, &PyDict_Type,
                        &named))
    return NULL;
  return evaluate_plan(plan, values, named);
}

/* Callable.__call__, which enters no Python code for a plain case. */
static PyObject *call_object(PyObject *self, PyObject *values, PyObject *named) {
  PyObject *plan = PyObject_GetAttr(self, plan_name);
  if (!plan) return NULL;
  PyObject *result = evaluate_plan(plan, values, named);
  Py_DECREF(plan);
  if (result != Py_None) return result;
  Py_DECREF(result);
  return PyObject_CallMethod(self, "_convert_and_evaluate", "ON", values,
                             named ? Py_NewRef(named) : PyDict_New());
}

static PyObject *address(PyObject *module, PyObject *array) {
  (void)module;
  Py_buffer view;
  if (PyObject_GetBuffer(array, &view, PyBUF_STRIDED_RO) != 0) return NULL;
  PyObject *number = PyLong_FromVoidPtr(view.buf);
  PyBuffer_Release(&view);
  return number;
}

static PyObject *broadcast_shapes(PyObject *module, PyObject *shapes) {
  (void)module;
  extent all = {0};
  Py_ssize_t fitting = 0, lengths[MAX_RANK];
  for (; fitting < PyList_Size(shapes); fitting++) {
    PyObject *shape = PyList_GetItem(shapes, fitting);
    Py_ssize_t rank = PyTuple_Size(shape);
    if (rank > MAX_RANK) break;
    for (Py_ssize_t i = 0; i < rank; i++) lengths[i] = PyLong_AsSsize_t(PyTuple_GetItem(shape, i));
    if (!broadcast(&all, rank, lengths)) break;
  }
  return PyErr_Occurred() ? NULL : Py_BuildValue("Nn", shape_of(&all), fitting);
}

static PyMethodDef methods[] = {{"evaluate", evaluate, METH_VARARGS, NULL},
                                {"broadcast", broadcast_shapes, METH_O, NULL},
                                {"address", address, METH_O, NULL},
                                {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_arrays", .m_size = -1,
                                 .m_methods = methods};

PyMODINIT_FUNC PyInit__arrays(void) {
  PyType_Slot slots[] = {{Py_tp_call, (void *)(uintptr_t)call_object}, {0}};
  PyType_Spec spec = {"hotexpr._arrays.Callable", 0, 0, Py_TPFLAGS_BASETYPE, slots};
  PyObject *type = PyType_FromSpec(&spec), *module = NULL;
  if (type && (plan_name = PyUnicode_InternFromString("_plan")) &&
      (dtype_name = PyUnicode_InternFromString("dtype")))
    module = PyModule_Create(&definition);
  if (module && PyModule_AddObjectRef(module, "Callable", type) != 0) Py_CLEAR(module);
  Py_XDECREF(type);
  return module;
}

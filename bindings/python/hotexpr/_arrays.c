/* Hands NumPy arrays to hx_batch_eval_arrays. Through ctypes, finding each array's address alone
 * would cost more than this whole call. It takes only plain cases, and returns None for the rest,
 * which evaluation.py converts or refuses. It uses Python's stable ABI, and nothing of NumPy's. */
#include <Python.h>
#include <hotexpr.h>
#include <string.h>

/* The items of a plan, and of one of its engines. */
enum { SLOTS, INPUT_COUNT, PARAM_COUNT, OUTPUT_COUNT, ENGINES, NDARRAY, EMPTY, TAKE_ERROR };
enum { ENTRY, BATCH, DTYPE };
enum { MAX_RANK = 64 };

/* The C call in either precision. */
typedef hx_status (*entry_point)(const void *, const hx_array *, size_t, const void *, size_t,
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
  PyObject *plan;
  Py_ssize_t inputs, params, outputs;
  slot *slots;
  hx_array *arrays;
  void *numbers; /* the parameters */
  char letter;   /* 'd' or 'f', once an array has decided it */
} call;

/* Puts each value in its slot, and the destination in the first output's. */
static bool bind(call *c, PyObject *values, PyObject *named) {
  Py_ssize_t needed = c->inputs + c->params, given = PyTuple_Size(values), position = 0;
  if (given > needed) return false;
  for (Py_ssize_t i = 0; i < given; i++) c->slots[i].value = PyTuple_GetItem(values, i);
  PyObject *name, *value;
  while (PyDict_Next(named, &position, &name, &value)) {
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
  if ((PyObject *)Py_TYPE(s->value) != PyTuple_GetItem(c->plan, NDARRAY)) return false;
  if (PyObject_GetBuffer(s->value, &s->view, flags) != 0) return false;
  /* These marks mean the machine's byte order, without alignment. */
  const char *format = s->view.format + strspn(s->view.format, "=^");
  if ((*format != 'd' && *format != 'f') || (c->letter && c->letter != *format)) return false;
  c->letter = *format;
  c->arrays[i] = (hx_array){s->view.buf, (size_t)s->view.ndim, (const size_t *)s->view.shape,
                            (const ptrdiff_t *)s->view.strides};
  return s->view.ndim <= MAX_RANK;
}

static bool take_values(call *c) {
  for (Py_ssize_t i = 0; i < c->inputs + c->params; i++)
    if (!take_number(&c->slots[i]) && !(i < c->inputs && take_array(c, i, PyBUF_RECORDS_RO)))
      return false;
  if (!c->letter) c->letter = 'd';
  size_t size = c->letter == 'd' ? sizeof(double) : sizeof(float);
  for (Py_ssize_t i = 0; i < c->inputs + c->params; i++) {
    slot *s = &c->slots[i];
    if (s->view.obj) continue;
    if (c->letter == 'f') s->number.narrow = (float)s->number.wide;
    c->arrays[i].data = &s->number;
    if (i >= c->inputs) memcpy((char *)c->numbers + (i - c->inputs) * size, &s->number, size);
  }
  return true;
}

/* New arrays of the shape that the inputs broadcast to, if they do: the library checks that. */
static PyObject *new_outputs(call *c, PyObject *dtype) {
  Py_ssize_t lengths[MAX_RANK], rank = 0; /* the last axis first */
  bool some_c = false, some_fortran = false;
  for (Py_ssize_t i = 0; i < c->inputs; i++) {
    const Py_buffer *view = &c->slots[i].view;
    for (int back = 0; back < view->ndim; back++) {
      if (back == rank) lengths[rank++] = 1;
      if (lengths[back] == 1) lengths[back] = view->shape[view->ndim - 1 - back];
    }
    if (view->ndim < 2) continue;
    some_c |= !PyBuffer_IsContiguous(view, 'F');
    some_fortran |= !PyBuffer_IsContiguous(view, 'C');
  }
  PyObject *shape = PyTuple_New(rank), *outputs = shape ? PyTuple_New(c->outputs) : NULL;
  for (Py_ssize_t i = 0; outputs && i < rank; i++)
    PyTuple_SetItem(shape, i, PyLong_FromSsize_t(lengths[rank - 1 - i]));
  PyObject *order = some_fortran && !some_c ? PyUnicode_FromString("F") : NULL;
  for (Py_ssize_t i = 0; outputs && i < c->outputs; i++) {
    PyObject *empty = PyTuple_GetItem(c->plan, EMPTY);
    PyObject *array = PyObject_CallFunctionObjArgs(empty, shape, dtype, order, NULL);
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
    if (!take_array(c, first + i, PyBUF_RECORDS)) return false;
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
  Py_RETURN_NONE;
}

static PyObject *evaluate_call(call *c, PyObject *values, PyObject *named) {
  if (!bind(c, values, named) || !take_values(c)) return decline();
  PyObject *engine = PyDict_GetItemString(PyTuple_GetItem(c->plan, ENGINES), (char[]){c->letter, 0});
  if (!engine) return decline();
  slot *first = &c->slots[c->inputs + c->params];
  PyObject *out = first->value == Py_None ? NULL : first->value;
  PyObject *outputs = !out                 ? new_outputs(c, PyTuple_GetItem(engine, DTYPE))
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

static PyObject *evaluate(PyObject *module, PyObject *const *args, Py_ssize_t count) {
  (void)module;
  if (count != 3 || !PyTuple_Check(args[0]) || !PyTuple_Check(args[1]) || !PyDict_Check(args[2]))
    return PyErr_Format(PyExc_TypeError, "expected a plan, a tuple and a dict");
  call c = {.plan = args[0],
            .inputs = PyLong_AsSsize_t(PyTuple_GetItem(args[0], INPUT_COUNT)),
            .params = PyLong_AsSsize_t(PyTuple_GetItem(args[0], PARAM_COUNT)),
            .outputs = PyLong_AsSsize_t(PyTuple_GetItem(args[0], OUTPUT_COUNT))};
  Py_ssize_t total = c.inputs + c.params + c.outputs;
  c.slots = PyMem_Calloc((size_t)total, sizeof(slot) + sizeof(hx_array) + sizeof(double));
  if (!c.slots) return PyErr_NoMemory();
  c.arrays = (hx_array *)(c.slots + total);
  c.numbers = c.arrays + total;
  PyObject *result = evaluate_call(&c, args[1], args[2]);
  for (Py_ssize_t i = 0; i < total; i++) PyBuffer_Release(&c.slots[i].view);
  PyMem_Free(c.slots);
  return result;
}

static PyMethodDef methods[] = {
    {"evaluate", (PyCFunction)(void (*)(void))evaluate, METH_FASTCALL, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_arrays", .m_methods = methods};

PyMODINIT_FUNC PyInit__arrays(void) { return PyModuleDef_Init(&definition); }

/* Hands NumPy arrays to the library. Through ctypes, finding each array's address alone would cost
 * more than this whole call. It takes only plain cases, and declines the rest, which evaluation.py
 * converts or refuses. It uses Python's stable ABI where there is one, and nothing of NumPy's. */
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

/* Without the GIL, another thread could change a list, and free an item, while a statement reads it. */
#ifdef Py_GIL_DISABLED
#define WHILE_LOCKED(list, statement) \
  Py_BEGIN_CRITICAL_SECTION(list); statement; Py_END_CRITICAL_SECTION()
#else
#define WHILE_LOCKED(list, statement) statement
#endif

/* The items of a plan, of its ARRAYS, of one result there, and of an engine. */
enum { COUNTS, SLOTS, ARRAYS, DEFAULTS, PACK, ENGINES, NEW_ENGINE, NDARRAY, EMPTY, TAKE_ERROR,
       DOUBLE, FLOAT /* the two dtypes */ };
enum { LENGTHS, RESULTS };
enum { AXES_BEFORE, AXES_AFTER };
enum { OWNER, HANDLE, EVALUATE, SET_PARAMS, LAST_PARAMS };
enum { MAX_RANK = 64, STACK_BYTES = 2048 };

/* A plan's COUNTS, as bytes. */
typedef struct {
  Py_ssize_t inputs, params, results; /* slots */
  Py_ssize_t elements;                /* of the inputs and parameters */
  Py_ssize_t few_points;              /* the most that point code takes one by one */
} counts;

static PyObject *plans_name, *convert_name, *dtype_name, *pop_name;

/* The C calls in either precision. */
typedef hx_status (*eval_arrays)(const void *, const hx_array *, size_t, const double *, size_t,
                                 const hx_array *, size_t, hx_error **);
typedef hx_status (*eval_point)(const void *, const void *, size_t, void *, size_t, hx_error **);
typedef hx_status (*set_params)(void *, const double *, size_t, hx_error **);

/* The inputs, parameters and results each have a slot, in that order. One that is an array in the
 * formula stands for several of the library's, its elements. */
typedef struct {
  PyObject *value; /* borrowed */
  Py_buffer view;  /* of an array; or, without an `obj`, of the call's copy of Python's numbers */
  Py_ssize_t elements;
  int before, after; /* how many of the first and last axes are the elements', not the points' */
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
  PyObject *plan, *ndarray, *arrays; /* `arrays` is NULL if every slot is one element */
  slot *inputs, *params, *results, *end;
  size_t input_count, param_count, output_count; /* in elements */
  double *numbers; /* one for each element of the inputs, then of the parameters */
  int precision; /* DOUBLE or FLOAT: that of all the arrays. operands.py settles a mixture. */
  extent *points;
  Py_ssize_t few_points;
} call;

static PyObject *optional(PyObject *tuple, Py_ssize_t index) {
  PyObject *item = PyTuple_GetItem(tuple, index);
  return item == Py_None ? NULL : item;
}

static Py_ssize_t integer(PyObject *tuple, Py_ssize_t index) {
  return PyLong_AsSsize_t(PyTuple_GetItem(tuple, index));
}

static void *pointer(PyObject *tuple, Py_ssize_t index) {
  return PyLong_AsVoidPtr(PyTuple_GetItem(tuple, index));
}

/* Memory for `release`: `stack` if STACK_BYTES are enough. */
static void *reserve(size_t bytes, void *stack) {
  void *room = bytes <= STACK_BYTES ? stack : PyMem_Malloc(bytes);
  if (!room) PyErr_NoMemory();
  return room;
}

static void release(void *room, void *stack) {
  if (room != stack) PyMem_Free(room);
}

static int point_rank(const slot *s) { return s->view.ndim - s->before - s->after; }

/* Where an element's first point lies. */
static char *element(const slot *s, Py_ssize_t index) {
  char *start = s->view.buf;
  for (int own = s->before + s->after - 1; own >= 0; own--) {
    int axis = own < s->before ? own : own + point_rank(s);
    start += (own ? index % s->view.shape[axis] : index) * s->view.strides[axis];
    if (own) index /= s->view.shape[axis];
  }
  return start;
}

/* Copies the elements of one point, number `point` along the points' first axis, from a slot to
 * `row` or back. It gives the end of them in `row`. */
static char *copy_point(const slot *s, Py_ssize_t point, char *row, Py_ssize_t size, bool to_row) {
  int last = s->after ? s->view.ndim - 1 : s->before - 1;
  Py_ssize_t length = last < 0 ? 1 : s->view.shape[last];
  Py_ssize_t stride = last < 0 ? size : s->view.strides[last];
  bool moves = point_rank(s) && s->view.shape[s->before] > 1;
  for (Py_ssize_t first = 0; first < s->elements; first += length, row += length * size) {
    char *own = element(s, first) + (moves ? point * s->view.strides[s->before] : 0);
    char *to = to_row ? row : own, *from = to_row ? own : row;
    Py_ssize_t to_step = to_row ? size : stride, from_step = to_row ? stride : size;
    if (stride == size)
      memcpy(to, from, (size_t)(length * size));
    else if (size == sizeof(float)) /* With a constant size, each copy is one instruction. */
      for (Py_ssize_t i = 0; i < length; i++)
        memcpy(to + i * to_step, from + i * from_step, sizeof(float));
    else
      for (Py_ssize_t i = 0; i < length; i++)
        memcpy(to + i * to_step, from + i * from_step, sizeof(double));
  }
  return row;
}

/* Puts each value in its slot, and the destination in the first result's. */
static bool bind(call *c, PyObject *values, PyObject *named) {
  Py_ssize_t given = PyTuple_Size(values), position = 0;
  for (Py_ssize_t i = 0; i < given; i++) c->inputs[i].value = PyTuple_GetItem(values, i);
  PyObject *name, *value;
  while (named && PyDict_Next(named, &position, &name, &value)) {
    PyObject *index = PyDict_GetItem(PyTuple_GetItem(c->plan, SLOTS), name);
    if (!index) return false;
    slot *s = c->inputs + PyLong_AsSsize_t(index);
    if (s->value) return false;
    s->value = value;
  }
  for (slot *s = c->inputs + given; s < c->results; s++) {
    if (s->value) continue;
    PyObject *defaults = optional(c->plan, DEFAULTS);
    if (!defaults || !(s->value = optional(defaults, s - c->inputs))) return false;
  }
  return true;
}

static bool is_number(PyObject *value) { return PyFloat_Check(value) || PyLong_Check(value); }

static bool take_number(PyObject *value, double *number) {
  if (!is_number(value)) return false;
  /* These run no Python code, which could change a list while it is being read. */
  *number = PyFloat_Check(value) ? PyFloat_AsDouble(value) : PyLong_AsDouble(value);
  return *number != -1 || !PyErr_Occurred();
}

static bool take_items(const slot *s, PyObject *(*item)(PyObject *, Py_ssize_t), double *numbers) {
  if (Py_SIZE(s->value) != s->elements) return false;
  for (Py_ssize_t i = 0; i < s->elements; i++)
    if (!take_number(item(s->value, i), numbers + i)) return false;
  return true;
}

/* Takes a number, or for an array of the formula a list or a tuple of them. */
static bool take_numbers(slot *s, double *numbers) {
  static Py_ssize_t stride = sizeof(double);
  s->view.buf = numbers;
  s->view.ndim = s->before;
  s->view.shape = &s->elements;
  s->view.strides = &stride;
  if (!s->before) return take_number(s->value, numbers);
  if (PyTuple_CheckExact(s->value)) return take_items(s, PyTuple_GetItem, numbers);
  if (!PyList_CheckExact(s->value)) return false;
  bool taken;
  WHILE_LOCKED(s->value, taken = take_items(s, PyList_GetItem, numbers));
  return taken;
}

/* Takes an array in `precision`, or sets that if it is 0. */
static bool take_array(call *c, slot *s, int *precision, int flags) {
  if ((PyObject *)Py_TYPE(s->value) != c->ndarray) return false;
  if (PyObject_GetBuffer(s->value, &s->view, flags) != 0) return false;
  if (!*precision) *precision = s->view.itemsize == sizeof(float) ? FLOAT : DOUBLE;
  /* Quicker than asking for the buffer's format, which NumPy writes anew each time. */
  PyObject *dtype = PyObject_GetAttr(s->value, dtype_name);
  PyObject *wanted = PyTuple_GetItem(c->plan, *precision);
  bool native = dtype && PyObject_RichCompareBool(dtype, wanted, Py_EQ) == 1;
  Py_XDECREF(dtype);
  return native && point_rank(s) >= 0 && s->view.ndim <= MAX_RANK;
}

static bool take_values(call *c) {
  double *numbers = c->numbers;
  int wide = DOUBLE; /* parameters are doubles for a float call too */
  for (slot *s = c->inputs; s < c->results; numbers += s++->elements) {
    PyObject *length = c->arrays ? optional(optional(c->arrays, LENGTHS), s - c->inputs) : NULL;
    s->elements = length ? PyLong_AsSsize_t(length) : 1;
    s->before = length != NULL;
    bool is_input = s < c->params;
    *(is_input ? &c->input_count : &c->param_count) += (size_t)s->elements;
    if ((PyObject *)Py_TYPE(s->value) != c->ndarray) {
      if (!take_numbers(s, numbers)) return false;
      continue;
    }
    if (!take_array(c, s, is_input ? &c->precision : &wide, PyBUF_STRIDED_RO)) return false;
    if (length && s->view.shape[0] != s->elements) return false;
    if (is_input ? !broadcast(c->points, point_rank(s), s->view.shape + s->before) : point_rank(s))
      return false;
    if (!is_input) copy_point(s, 0, (char *)numbers, sizeof(double), true);
  }
  if (!c->precision) c->precision = DOUBLE;
  for (slot *s = c->inputs; c->precision == FLOAT && s < c->params; s++)
    for (Py_ssize_t i = 0; !s->view.obj && i < s->elements; i++) {
      double *number = (double *)s->view.buf + i;
      float narrow = (float)*number;
      memcpy(number, &narrow, sizeof narrow);
    }
  return true;
}

/* The lengths of a result's own axes, before or after those of the points. */
static PyObject *own_axes(const call *c, Py_ssize_t result, int side) {
  return PyTuple_GetItem(PyTuple_GetItem(PyTuple_GetItem(c->arrays, RESULTS), result), side);
}

static PyObject *result_shape(const call *c, Py_ssize_t result, PyObject *points) {
  if (!c->arrays) return Py_NewRef(points);
  PyObject *front = PySequence_Concat(own_axes(c, result, AXES_BEFORE), points);
  PyObject *shape = front ? PySequence_Concat(front, own_axes(c, result, AXES_AFTER)) : NULL;
  Py_XDECREF(front);
  return shape;
}

static bool wants_fortran_order(const call *c) {
  bool some_c = false, some_fortran = false;
  for (const slot *s = c->inputs; s < c->params; s++) {
    if (s->view.ndim < 2) continue;
    some_c |= !PyBuffer_IsContiguous(&s->view, 'F');
    some_fortran |= !PyBuffer_IsContiguous(&s->view, 'C');
  }
  return some_fortran && !some_c;
}

static PyObject *new_results(call *c) {
  /* NumPy reads a number sooner than a tuple, and takes a while to read a dtype. */
  PyObject *points = c->points->rank == 1 && !c->arrays ? PyLong_FromSsize_t(c->points->lengths[0])
                                                        : shape_of(c->points);
  PyObject *order = !c->arrays && wants_fortran_order(c) ? PyUnicode_FromString("F") : NULL;
  PyObject *dtype = c->precision == DOUBLE && !order ? NULL : optional(c->plan, c->precision);
  PyObject *results = points ? PyTuple_New(c->end - c->results) : NULL;
  for (Py_ssize_t i = 0; results && i < c->end - c->results; i++) {
    PyObject *empty = PyTuple_GetItem(c->plan, EMPTY), *shape = result_shape(c, i, points);
    PyObject *array = shape ? PyObject_CallFunctionObjArgs(empty, shape, dtype, order, NULL) : NULL;
    Py_XDECREF(shape);
    if (array) PyTuple_SetItem(results, i, array);
    else Py_CLEAR(results);
  }
  Py_XDECREF(order);
  Py_XDECREF(points);
  return results;
}

/* Counts the elements along a result's own axes, from `first` on, if they have these lengths. */
static bool take_axes(slot *s, int first, PyObject *lengths) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(lengths); i++) {
    if (s->view.shape[first + i] != integer(lengths, i)) return false;
    s->elements *= s->view.shape[first + i];
  }
  return true;
}

static bool take_results(call *c, PyObject *results) {
  if (PyTuple_Size(results) != c->end - c->results) return false;
  for (slot *s = c->results; s < c->end; c->output_count += (size_t)s++->elements) {
    PyObject *before = c->arrays ? own_axes(c, s - c->results, AXES_BEFORE) : NULL;
    PyObject *after = c->arrays ? own_axes(c, s - c->results, AXES_AFTER) : NULL;
    s->value = PyTuple_GetItem(results, s - c->results);
    s->elements = 1;
    s->before = before ? (int)PyTuple_Size(before) : 0;
    s->after = after ? (int)PyTuple_Size(after) : 0;
    if (!take_array(c, s, &c->precision, PyBUF_STRIDED)) return false;
    if (c->arrays && !(take_axes(s, 0, before) && take_axes(s, s->view.ndim - s->after, after)))
      return false;
  }
  return true;
}

static bool succeeded(const call *c, hx_status status, hx_error *error) {
  if (status == HX_OK) return true;
  PyObject *take_error = PyTuple_GetItem(c->plan, TAKE_ERROR);
  PyObject *exception = PyObject_CallFunction(take_error, "N", PyLong_FromVoidPtr(error));
  if (exception) PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
  Py_XDECREF(exception);
  return false;
}

/* The list of the engines of this kind and of the call's precision. */
static PyObject *engines(const call *c, bool is_point) {
  return PyTuple_GetItem(PyTuple_GetItem(c->plan, ENGINES), 2 * is_point + (c->precision == FLOAT));
}

static PyObject *new_engine(const call *c, bool is_point) {
  PyObject *make = PyTuple_GetItem(c->plan, NEW_ENGINE);
  return PyObject_CallFunction(make, "ii", is_point, c->precision == FLOAT);
}

/* Borrowed: all calls share a batch, and it stays in its list. */
static PyObject *batch_engine(const call *c) {
  PyObject *list = engines(c, false);
  bool is_new = PyList_Size(list) == 0;
  PyObject *engine = is_new ? new_engine(c, false) : PySequence_GetItem(list, 0);
  bool is_kept = engine && (!is_new || PyList_Append(list, engine) == 0);
  Py_XDECREF(engine);
  return is_kept ? engine : NULL;
}

/* One that no other call has. `pop` takes it in one step, as threads without the GIL need. */
static PyObject *take_point_engine(const call *c) {
  PyObject *engine = PyObject_CallMethodObjArgs(engines(c, true), pop_name, NULL);
  if (engine || !PyErr_ExceptionMatches(PyExc_IndexError)) return engine;
  PyErr_Clear();
  return new_engine(c, true);
}

static hx_array *list_elements(const slot *first, const slot *end, hx_array *array) {
  for (const slot *s = first; s < end; s++)
    for (Py_ssize_t i = 0; i < s->elements; i++) {
      *array = (hx_array){element(s, i), (size_t)point_rank(s), NULL, NULL};
      if (array->rank) {
        array->shape = (const size_t *)s->view.shape + s->before;
        array->strides = (const ptrdiff_t *)s->view.strides + s->before;
      }
      array++;
    }
  return array;
}

static bool run_batch(const call *c) {
  PyObject *engine = batch_engine(c);
  hx_array stack[STACK_BYTES / sizeof(hx_array)];
  size_t count = c->input_count + c->output_count;
  hx_array *inputs = engine ? reserve(count * sizeof *stack, stack) : NULL;
  if (!inputs) return false;
  hx_array *outputs = list_elements(c->inputs, c->params, inputs);
  list_elements(c->results, c->end, outputs);
  eval_arrays evaluate = (eval_arrays)(uintptr_t)pointer(engine, EVALUATE);
  const void *batch = pointer(engine, HANDLE);
  hx_error *error;
  PyThreadState *thread = PyEval_SaveThread();
  hx_status status = evaluate(batch, inputs, c->input_count, c->numbers + c->input_count,
                              c->param_count, outputs, c->output_count, &error);
  PyEval_RestoreThread(thread);
  release(inputs, stack);
  return succeeded(c, status, error);
}

/* Runs an engine that no other call has, with `room` for one point's inputs and outputs. */
static bool call_points(const call *c, PyObject *engine, Py_ssize_t count, char *room) {
  eval_point evaluate = (eval_point)(uintptr_t)pointer(engine, EVALUATE);
  set_params set = (set_params)(uintptr_t)pointer(engine, SET_PARAMS);
  void *prepared = pointer(engine, HANDLE);
  const double *params = c->numbers + c->input_count;
  size_t bytes = c->param_count * sizeof *params;
  Py_ssize_t size = c->precision == FLOAT ? sizeof(float) : sizeof(double);
  char *last = PyByteArray_AsString(PyTuple_GetItem(engine, LAST_PARAMS)), *are_set = last + bytes;
  const Py_buffer *only = &c->results->view;
  bool in_place = count == 1 && c->results + 1 == c->end && PyBuffer_IsContiguous(only, 'C') &&
                  (uintptr_t)only->buf % (uintptr_t)size == 0;
  hx_status status = HX_OK;
  hx_error *error = NULL;
  PyThreadState *thread = PyEval_SaveThread();
  /* A solver passes the same parameters again and again. */
  if (!*are_set || memcmp(last, params, bytes) != 0) {
    memcpy(last, params, bytes);
    *are_set = true;
    status = set(prepared, params, c->param_count, &error);
  }
  for (Py_ssize_t point = 0; status == HX_OK && point < count; point++) {
    char *row = room;
    for (const slot *s = c->inputs; s < c->params; s++) row = copy_point(s, point, row, size, true);
    status = evaluate(prepared, room, c->input_count, in_place ? only->buf : row, c->output_count,
                      &error);
    for (const slot *s = c->results; !in_place && s < c->end; s++)
      row = copy_point(s, point, row, size, false);
  }
  PyEval_RestoreThread(thread);
  return succeeded(c, status, error);
}

static bool run_points(const call *c, Py_ssize_t count) {
  PyObject *engine = take_point_engine(c);
  if (!engine) return false;
  double stack[STACK_BYTES / sizeof(double)];
  char *room = reserve((c->input_count + c->output_count) * sizeof(double), stack);
  /* One that fails is not put back, so that a host function of the parameters raises again. */
  bool done =
      room && call_points(c, engine, count, room) && PyList_Append(engines(c, true), engine) == 0;
  release(room, stack);
  Py_DECREF(engine);
  return done;
}

static bool is_one_point(const call *c) {
  for (Py_ssize_t axis = 0; axis < c->points->rank; axis++)
    if (c->points->lengths[axis] != 1) return false;
  for (const slot *s = c->results; s < c->end; s++)
    if (point_rank(s) != c->points->rank || s->view.len != s->elements * s->view.itemsize)
      return false;
  return true;
}

/* The bytes from a view's first number in memory to the end of its last. */
static void span(const Py_buffer *view, uintptr_t *low, uintptr_t *high) {
  *low = (uintptr_t)view->buf;
  *high = *low + (uintptr_t)view->itemsize;
  for (int axis = 0; axis < view->ndim; axis++)
    *(view->strides[axis] < 0 ? low : high) += (view->shape[axis] - 1) * view->strides[axis];
}

/* Whether the caller's arrays plainly do not overlap. If in doubt, a batch finds out. */
static bool results_lie_apart(const call *c) {
  for (const slot *s = c->results; s < c->end; s++) {
    uintptr_t low, high, other_low, other_high;
    span(&s->view, &low, &high);
    if (high - low < (uintptr_t)s->view.len) return false;
    for (const slot *other = c->results; other < s; other++) {
      span(&other->view, &other_low, &other_high);
      if (low < other_high && other_low < high) return false;
    }
  }
  return true;
}

/* A batch pays for each element's column, so with arrays a few points go to point code. */
static bool run(const call *c, bool has_out) {
  if (!c->arrays) return run_batch(c);
  if (is_one_point(c) && (!has_out || results_lie_apart(c))) return run_points(c, 1);
  bool are_few = !has_out && c->points->rank == 1 && c->points->lengths[0] <= c->few_points;
  return are_few ? run_points(c, c->points->lengths[0]) : run_batch(c);
}

/* Replaces each new array without axes by its number, as NumPy's own functions do. */
static bool unwrap(const call *c, PyObject *results) {
  for (const slot *s = c->results; s < c->end; s++) {
    if (s->view.ndim > 0) continue;
    PyObject *no_index = PyTuple_New(0);
    PyObject *number = no_index ? PyObject_GetItem(s->value, no_index) : NULL;
    Py_XDECREF(no_index);
    if (!number || PyTuple_SetItem(results, s - c->results, number) != 0) return false;
  }
  return true;
}

static PyObject *evaluate_call(call *c, PyObject *values, PyObject *named) {
  if (!bind(c, values, named) || !take_values(c)) return Py_NewRef(Py_None);
  PyObject *out = c->results->value == Py_None ? NULL : c->results->value;
  PyObject *results = !out                 ? new_results(c)
                      : PyTuple_Check(out) ? Py_NewRef(out)
                                           : PyTuple_Pack(1, out);
  if (!results) return NULL;
  PyObject *returned = NULL, *pack = out ? NULL : optional(c->plan, PACK);
  if (!take_results(c, results))
    returned = Py_NewRef(Py_None);
  else if (run(c, out != NULL) && (out || unwrap(c, results)))
    returned = pack ? PyObject_CallFunctionObjArgs(pack, results, NULL)
                    : Py_NewRef(c->end - c->results == 1 ? PyTuple_GetItem(results, 0) : results);
  Py_DECREF(results);
  return returned;
}

/* The call's result, or None if the plan does not take these arguments as they are. An
 * exception may then say why. */
static PyObject *evaluate_plan(PyObject *plan, PyObject *values, PyObject *named) {
  counts n;
  memcpy(&n, PyBytes_AsString(PyTuple_GetItem(plan, COUNTS)), sizeof n);
  Py_ssize_t variables = n.inputs + n.params, total = variables + n.results;
  if (PyTuple_Size(values) > variables) return Py_NewRef(Py_None);
  size_t bytes = (size_t)total * sizeof(slot) + (size_t)n.elements * sizeof(double);
  slot stack[STACK_BYTES / sizeof(slot) + 1], *slots = reserve(bytes, stack);
  if (!slots) return NULL;
  memset(slots, 0, (size_t)total * sizeof(slot));
  extent points;
  points.rank = 0;
  call c = {.plan = plan,
            .ndarray = PyTuple_GetItem(plan, NDARRAY),
            .arrays = optional(plan, ARRAYS),
            .inputs = slots,
            .params = slots + n.inputs,
            .results = slots + variables,
            .end = slots + total,
            .numbers = (double *)(void *)(slots + total),
            .points = &points,
            .few_points = n.few_points};
  PyObject *result = evaluate_call(&c, values, named);
  for (slot *s = slots; s < c.end; s++)
    if (s->view.obj) PyBuffer_Release(&s->view);
  release(slots, stack);
  return result;
}

static PyObject *evaluate(PyObject *module, PyObject *args) {
  (void)module;
  PyObject *plan, *values, *named;
  if (!PyArg_ParseTuple(args, "O!O!O!", &PyTuple_Type, &plan, &PyTuple_Type, &values, &PyDict_Type,
                        &named))
    return NULL;
  PyObject *result = evaluate_plan(plan, values, named);
  if (result != Py_None) return result;
  Py_DECREF(result);
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_TypeError, "the arguments could not be converted");
  return NULL;
}

/* Callable.__call__, which enters no Python code for a plain case. */
static PyObject *call_object(PyObject *self, PyObject *values, PyObject *named) {
  PyObject *plans = PyObject_GetAttr(self, plans_name);
  if (!plans) return NULL;
  PyObject *result = Py_NewRef(Py_None);
  for (Py_ssize_t i = 0; result == Py_None && i < PyList_Size(plans); i++) {
    Py_DECREF(result);
    result = evaluate_plan(PyList_GetItem(plans, i), values, named);
    if (result == Py_None) PyErr_Clear();
  }
  Py_DECREF(plans);
  if (result != Py_None) return result;
  Py_DECREF(result);
  PyObject *names = named ? Py_NewRef(named) : PyDict_New();
  result = names ? PyObject_CallMethodObjArgs(self, convert_name, values, names, NULL) : NULL;
  Py_XDECREF(names);
  return result;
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
  if (type && (plans_name = PyUnicode_InternFromString("_plans")) &&
      (convert_name = PyUnicode_InternFromString("_convert_and_evaluate")) &&
      (dtype_name = PyUnicode_InternFromString("dtype")) &&
      (pop_name = PyUnicode_InternFromString("pop")))
    module = PyModule_Create(&definition);
#ifdef Py_GIL_DISABLED
  if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) != 0) Py_CLEAR(module);
#endif
  if (module && PyModule_AddObjectRef(module, "Callable", type) != 0) Py_CLEAR(module);
  Py_XDECREF(type);
  return module;
}

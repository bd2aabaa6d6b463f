// The module: how it is connected to libtvm_ffi and to Python, and the functions of the engine.
#include "accelerator.h"

atomic_int is_connected;
Native native;
Hooks hooks;
Names names;
PyTypeObject *HandleType, *WrapperType, *BoundType, *GetterType;
PyObject* MethodType;

typedef struct {
  const char* name;
  void* place;
} Need;

static const Need SYMBOLS[] = {
    {"TVMFFIObjectDecRef", &native.release},
    {"TVMFFIStringFromByteArray", &native.make_string},
    {"TVMFFIBytesFromByteArray", &native.make_bytes},
    {"TVMFFIFunctionCreate", &native.make_function},
    {"TVMFFIObjectCreateOpaque", &native.make_opaque},
    {"TVMFFITensorFromDLPackVersioned", &native.import_tensor},
    {"TVMFFITensorFromDLPack", &native.import_legacy_tensor},
    {"TVMFFITensorToDLPackVersioned", &native.export_tensor},
    {"TVMFFITensorToDLPack", &native.export_legacy_tensor},
    {"TVMFFIErrorMoveFromRaised", &native.take_error},
    {"TVMFFIErrorSetRaised", &native.set_error},
    {"TVMFFIErrorSetRaisedFromCStr", &native.set_error_text},
    {"TVMFFIFunctionGetGlobal", &native.find_function},
    {"TVMFFIEnvSetStream", &native.set_stream},
    {"TVMFFIEnvSetDLPackManagedTensorAllocator", &native.set_allocator},
    {"TVMFFIEnvGetDLPackManagedTensorAllocator", &native.get_allocator},
    {0},
};
static const Need FUNCTIONS[] = {
    {"ffi.Array", &native.make_array},
    {"ffi.Map", &native.make_map},
    {"ffi.MapSize", &native.map.size},
    {"ffi.MapGetItemOrMissing", &native.map.item},
    {"ffi.MapForwardIterFunctor", &native.map.cursor},
    {"ffi.Dict", &native.make_dict},
    {"ffi.DictClear", &native.dict_clear},
    {"ffi.DictSize", &native.dict.size},
    {"ffi.DictGetItemOrMissing", &native.dict.item},
    {"ffi.DictForwardIterFunctor", &native.dict.cursor},
    {"ffi.DictSetItem", &native.dict_set},
    {"ffi.DictErase", &native.dict_erase},
    {"ffi.List", &native.make_list},
    {"ffi.ListSetItem", &native.list_set},
    {"ffi.ListAppend", &native.list_append},
    {"ffi.ListInsert", &native.list_insert},
    {"ffi.ListPop", &native.list_pop},
    {"ffi.ListReverse", &native.list_reverse},
    {"ffi.ListEraseRange", &native.list_erase_range},
    {"ffi.ListReplaceSlice", &native.list_replace_range},
    {"ffi.GetGlobalFuncMetadata", &native.function_metadata},
    {"ffi.GetInvalidObject", &native.get_absent},
    {0},
};
#define HOOK(name) {#name, &hooks.name}
static const Need HOOKS[] = {
    HOOK(rules),
    HOOK(too_deep),
    HOOK(data_type),
    HOOK(device),
    HOOK(decode_borrowed),
    HOOK(take_raised),
    HOOK(new_error),
    HOOK(unusable_capsule),
    HOOK(lend),
    HOOK(take_back),
    HOOK(order_again),
    HOOK(fork),
    HOOK(refuse_for_torch),
    HOOK(refuse_read_only),
    {0},
};

#define NAME(name) {#name, &names.name}
static const Need NAMES[] = {NAME(_packed),
                             NAME(__dlpack__),
                             NAME(max_version),
                             NAME(stream),
                             NAME(dl_device),
                             NAME(copy),
                             NAME(detach),
                             NAME(_tag_),
                             NAME(allocate),
                             NAME(_current_level),
                             {0}};

static int intern_names(void) {
  for (const Need* need = NAMES; need->name; need++) {
    if (!(*(PyObject**)need->place = PyUnicode_InternFromString(need->name))) return -1;
  }
  return 0;
}

static int fetch_addresses(const Need* needs, PyObject* find) {
  for (; needs->name; needs++) {
    PyObject* found = PyObject_CallFunction(find, "s", needs->name);
    void* address = found ? PyLong_AsVoidPtr(found) : NULL;
    Py_XDECREF(found);
    if (!address) {
      if (!PyErr_Occurred()) PyErr_Format(PyExc_OSError, "libtvm_ffi has no %s", needs->name);
      return -1;
    }
    memcpy(needs->place, &address, sizeof address);
  }
  return 0;
}

// connect(find_symbol, find_function, guard, hooks). These are kept for the life of the process.
// Threads that come at once all store equal values.
static PyObject* engine_connect(PyObject* module, PyObject* args) {
  PyObject *find_symbol, *find_function, *guard, *given;
  if (!PyArg_ParseTuple(args, "OOOO", &find_symbol, &find_function, &guard, &given) ||
      fetch_addresses(SYMBOLS, find_symbol) || fetch_addresses(FUNCTIONS, find_function) ||
      prepare_guard(guard)) {
    return NULL;
  }
  Cell absent;
  if (invoke(native.get_absent, NULL, 0, &absent)) return PyErr_NoMemory();
  native.absent = absent.object;
  install_default_allocator();
  for (const Need* need = HOOKS; need->name; need++) {
    PyObject* hook = PyMapping_GetItemString(given, need->name);
    if (!hook) return NULL;
    *(PyObject**)need->place = hook;
  }
  atomic_store(&is_connected, 1);
  Py_RETURN_NONE;
}

static PyObject* call_in_scope(PyObject* const* args, Py_ssize_t count, int keep_gil) {
  if (count < 2 || !is_handle(args[0]) || !PyDict_Check(args[1])) {
    return PyErr_Format(PyExc_TypeError, "expected a function and a scope");
  }
  return call(args[0], args + 2, count - 2, args[1], keep_gil);
}

static PyObject* engine_call(PyObject* module, PyObject* const* args, Py_ssize_t count) {
  return call_in_scope(args, count, 0);
}

static PyObject* engine_call_keeping_gil(PyObject* module, PyObject* const* args,
                                         Py_ssize_t count) {
  return call_in_scope(args, count, 1);
}

static PyObject* engine_to_cell(PyObject* module, PyObject* args) {
  PyObject *value, *scope;
  Cell cell;
  int is_kept;
  if (!PyArg_ParseTuple(args, "OO!p", &value, &PyDict_Type, &scope, &is_kept)) return NULL;
  Frame frame = {scope};
  int failed = encode_owned(value, &cell, &frame);
  if (!failed && is_kept && (failed = refuse_read_only(&cell, 1, &frame, 0))) release_cell(&cell);
  finish_frame(&frame);
  if (failed) return NULL;
  PyObject* owner =
      cell.tag < TAG_FIRST_OBJECT ? Py_NewRef(Py_None) : new_handle(HandleType, cell.object, scope);
  return Py_BuildValue("y#N", &cell, (Py_ssize_t)sizeof cell, owner);
}

static PyObject* engine_tie(PyObject* module, PyObject* args) {
  Py_ssize_t handle;
  PyObject* payload;
  if (!PyArg_ParseTuple(args, "nO", &handle, &payload) || tie((Object*)handle, payload))
    return NULL;
  Py_RETURN_NONE;
}

static PyObject* engine_tied(PyObject* module, PyObject* handle) {
  Object* object = PyLong_AsVoidPtr(handle);
  return PyErr_Occurred() ? NULL : tied_to(object);
}

static PyObject* engine_import_tensor(PyObject* module, PyObject* args) {
  PyObject *producer, *scope;
  if (!PyArg_ParseTuple(args, "OO!", &producer, &PyDict_Type, &scope)) return NULL;
  return tensor_from(producer, scope);
}

static PyObject* engine_export_tensor(PyObject* module, PyObject* args) {
  PyObject* handle;
  int versioned;
  Object* tensor = PyArg_ParseTuple(args, "Op", &handle, &versioned) ? object_of(handle) : NULL;
  return tensor ? export_capsule(tensor, versioned) : NULL;
}

static PyObject* engine_is_read_only(PyObject* module, PyObject* handle) {
  Object* tensor = object_of(handle);
  return tensor ? PyBool_FromLong(is_read_only(tensor)) : NULL;
}

static PyObject* engine_is_read_only_at(PyObject* module, PyObject* address) {
  Object* tensor = PyLong_AsVoidPtr(address);
  return tensor ? PyBool_FromLong(is_read_only(tensor)) : NULL;
}

static PyObject* after_fork(PyObject* module, PyObject* unused) {
  lifetimes_after_fork();
  ties_after_fork();
  Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"connect", engine_connect, METH_VARARGS},
    {"call", (PyCFunction)(void (*)(void))engine_call, METH_FASTCALL},
    {"call_keeping_gil", (PyCFunction)(void (*)(void))engine_call_keeping_gil, METH_FASTCALL},
    {"to_cell", engine_to_cell, METH_VARARGS},
    {"tie", engine_tie, METH_VARARGS},
    {"tied", engine_tied, METH_O},
    {"import_tensor", engine_import_tensor, METH_VARARGS},
    {"export_tensor", engine_export_tensor, METH_VARARGS},
    {"is_read_only", engine_is_read_only, METH_O},
    {"is_read_only_at", engine_is_read_only_at, METH_O},
    {"rearranging", new_rearranging, METH_O},
    {"exporter", new_exporter, METH_VARARGS},
    {"shortcut", new_shortcut, METH_VARARGS},
    {"kept_objects", kept_objects, METH_NOARGS},
    {"close", close_engine, METH_NOARGS},
    {"after_fork", after_fork, METH_NOARGS},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_accelerator", NULL, -1, functions};

// The type is named after the module, wherever that lies, and is kept for the life of the process.
static PyTypeObject* add_type(PyObject* module, PyType_Spec spec, PyTypeObject* base) {
  const char* module_name = PyModule_GetName(module);
  PyObject* name = module_name ? PyBytes_FromFormat("%s.%s", module_name, spec.name) : NULL;
  if (!name) return NULL;
  spec.name = PyBytes_AsString(name);
  PyTypeObject* type = (PyTypeObject*)PyType_FromSpecWithBases(&spec, (PyObject*)base);
  Py_DECREF(name);
  return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

static int find_method_type(void) {
  PyObject* types = PyImport_ImportModule("types");
  MethodType = types ? PyObject_GetAttrString(types, "MethodType") : NULL;
  Py_XDECREF(types);
  return MethodType ? 0 : -1;
}

static const char* reason_to_refuse(void) {
  static atomic_int is_in_use;  // the state is the file's, so it cannot serve two packages
#ifdef Py_LIMITED_API
  if (Py_Version < Py_LIMITED_API) return "it was built for Python 3.12 and later";
  if (strstr(Py_GetVersion(), "free-threading")) return "it was built for a Python that has a GIL";
#endif
  return atomic_exchange(&is_in_use, 1) ? "its file is already in use under another name" : NULL;
}

PyMODINIT_FUNC PyInit__accelerator(void) {
  const char* reason = reason_to_refuse();
  if (reason) return PyErr_Format(PyExc_ImportError, "%s", reason);
  PyObject* module = PyModule_Create(&definition);
#if FREE_THREADED
  if (module) PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
  if (module && !intern_names() && !prepare_tensors() && !find_method_type() &&
      !PyModule_AddIntConstant(module, "INTERFACE", INTERFACE) &&
      (HandleType = add_type(module, handle_spec, NULL)) &&
      (WrapperType = add_type(module, wrapper_spec, NULL)) &&
      add_type(module, callable_spec, HandleType) &&
      (GetterType = add_type(module, getter_spec, NULL)) &&
      (BoundType = add_type(module, bound_spec, NULL))) {
    return module;
  }
  Py_XDECREF(module);
  return NULL;
}

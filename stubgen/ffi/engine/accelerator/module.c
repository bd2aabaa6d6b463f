// The module, and how Python connects it to libtvm_ffi.
#include "accelerator.h"

Native native;
Hooks hooks;

static PyObject* configure(PyObject* module, PyObject* args) {
  Py_ssize_t at[7];
  Hooks given;
  if (!PyArg_ParseTuple(args, "(nnnnnnn)(O!OOOOOOO)", &at[0], &at[1], &at[2], &at[3], &at[4],
                        &at[5], &at[6], &PyDict_Type, &given.encoders, &given.encode_tensor,
                        &given.encode_callable, &given.new_frame, &given.decode, &given.take_raised,
                        &given.set_raised, &given.run_callback)) {
    return NULL;
  }
  Py_INCREF(args);  // keeps the hooks for the life of the process
  hooks = given;
  native = (Native){(void*)at[0], (void*)at[1], (void*)at[2], (void*)at[3],
                    (void*)at[4], (void*)at[5], (void*)at[6]};
  Py_RETURN_NONE;
}

static PyObject* make_function_for_python(PyObject* module, PyObject* args) {
  PyObject *target, *scope;
  if (!PyArg_ParseTuple(args, "OO", &target, &scope)) return NULL;
  Object* function = make_function(target, scope);
  return function ? PyLong_FromVoidPtr(function) : NULL;
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "stubgen.ffi.engine._accelerator",
    .m_size = -1,
    .m_methods = (PyMethodDef[]){{"configure", configure, METH_VARARGS},
                                 {"make_function", make_function_for_python, METH_VARARGS},
                                 {NULL}},
};

PyMODINIT_FUNC PyInit__accelerator(void) {
  PyObject* module = PyModule_Create(&definition);
  if (!module || prepare_conversions() || PyModule_AddType(module, &HandleType) ||
      PyModule_AddType(module, &WrapperType) || PyModule_AddType(module, &GetterType) ||
      PyModule_AddType(module, &BoundType)) {
    Py_XDECREF(module);
    return NULL;
  }
  return module;
}

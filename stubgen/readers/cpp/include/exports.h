/* The real export macro hides its function inside a function body, and reading bodies takes most
   of a parser's time. This one names it in a variable. No guard: function.h includes it again. */
#undef TVM_FFI_DLL_EXPORT_TYPED_FUNC
#undef TVM_FFI_DLL_EXPORT_TYPED_FUNC_IMPL_
#define TVM_FFI_DLL_EXPORT_TYPED_FUNC(name, ...) \
  TVM_FFI_DLL_EXPORT_TYPED_FUNC_IMPL_(name, __VA_ARGS__)

/* The annotation keeps the expression's text for when an error makes clang drop the expression. */
#define TVM_FFI_DLL_EXPORT_TYPED_FUNC_IMPL_(name, ...) \
  __attribute__((annotate(#__VA_ARGS__))) const auto& __stubgen_export_##name = __VA_ARGS__;

// Kernels that do next to nothing, so that the cost of calling them shows.
#define TVM_FFI_DLL_EXPORT_INCLUDE_METADATA 1
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/extra/c_env_api.h>
#include <tvm/ffi/function.h>

using namespace tvm::ffi;

static int64_t Three(TensorView a, TensorView b, TensorView c) {
  return a.size(0) + b.size(0) + c.size(0);
}

static Tensor EmptyLike(TensorView x) {
  return Tensor::FromEnvAlloc(TVMFFIEnvTensorAlloc, x.shape(), x.dtype(), x.device());
}

static void Norm(TensorView out, TensorView x, TensorView weight) {}

static int64_t Sum(int64_t a, int64_t b, int64_t c) { return a + b + c; }

TVM_FFI_DLL_EXPORT_TYPED_FUNC(three, Three);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(norm, Norm);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(bare_norm, Norm);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(empty_like, EmptyLike);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(sum, Sum);
TVM_FFI_DLL_EXPORT_TYPED_FUNC(checked_sum, Sum);

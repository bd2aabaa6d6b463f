// Runs a kernel's body once for each index: in a loop or, when nvcc compiles it, on the GPU.
#pragma once
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/extra/c_env_api.h>

#include <cmath>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__

template <typename Body>
__global__ void Grid(int64_t count, Body body) {
  int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) body(index);
}

template <typename Body>
void OnCuda(int device, int64_t count, Body body) {
  int former = 0;
  cudaGetDevice(&former);
  cudaSetDevice(device);
  auto stream = static_cast<cudaStream_t>(TVMFFIEnvGetStream(kDLCUDA, device));
  if (count) Grid<<<(count + 127) / 128, 128, 0, stream>>>(count, body);
  cudaError_t status = cudaGetLastError();
  cudaSetDevice(former);
  if (status != cudaSuccess) TVM_FFI_THROW(RuntimeError) << cudaGetErrorString(status);
}
#else
#define ANYWHERE

template <typename Body>
void OnCuda(int, int64_t, Body) {
  TVM_FFI_THROW(RuntimeError) << "this library has no CUDA kernels; build it with nvcc";
}
#endif

template <typename Body>
void Launch(DLDevice device, int64_t count, Body body) {
  if (device.device_type == kDLCUDA) return OnCuda(device.device_id, count, body);
  for (int64_t index = 0; index < count; ++index) body(index);
}

// A tensor's first element, as a pointer to whichever type a kernel's member has.
struct Data {
  tvm::ffi::TensorView tensor;
  template <typename T>
  operator T*() const {
    return reinterpret_cast<T*>(static_cast<char*>(tensor.data_ptr()) + tensor.byte_offset());
  }
};

// Launches `Kernel<float>` or `Kernel<double>`, as `x` is, with these members.
template <template <typename> class Kernel, typename... Members>
void Run(tvm::ffi::TensorView x, int64_t count, Members... members) {
  if (x.dtype().bits == 32) return Launch(x.device(), count, Kernel<float>{members...});
  Launch(x.device(), count, Kernel<double>{members...});
}

/* Read before every source, so that a missing header takes neither of these with it. */
#include <stddef.h>
#include <stdint.h>

#include "exports.h"

#ifdef __CUDA__
/* What nvcc declares without being asked, as far as declarations and launches need it. */
#if __has_include(<cuda_runtime.h>)
/* As a host compiler sees it: under __CUDACC__, clang finds that it clashes with the C library. */
#include <cuda_runtime.h>
#else
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
typedef struct CUstream_st* cudaStream_t;
#endif
#define __CUDACC__ 1

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

/* clang turns `<<<...>>>` into a call of one of these. */
int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);

/* Hints for nvcc, which change no signature. */
#undef __managed__
#undef __launch_bounds__
#undef __grid_constant__
#undef __cluster_dims__
#undef __maxnreg__
#define __managed__
#define __launch_bounds__(...)
#define __grid_constant__
#define __cluster_dims__(...)
#define __maxnreg__(...)
#endif

/* Read before every source, so that a missing header takes neither of these with it. */
#include <stddef.h>
#include <stdint.h>
#include "exports.h"

#ifdef __CUDA__
/* What nvcc declares without being asked, as far as declarations and launches need it. */
#define __CUDACC__ 1
#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
typedef struct CUstream_st* cudaStream_t;
/* clang turns `<<<...>>>` into a call of one of these. */
int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
#endif

/* Hints for nvcc that this clang does not know. */
#undef __grid_constant__
#undef __cluster_dims__
#undef __maxnreg__
#define __grid_constant__
#define __cluster_dims__(...)
#define __maxnreg__(...)
#endif

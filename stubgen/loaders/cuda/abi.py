"""The part of the CUDA driver API that this package uses, as ctypes declarations."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
import ctypes

from ...ffi import cdecl

# isort: on
# stubgen checksum: 462f6458
# tvm-ffi-stubgen(end)

# tvm-ffi-stubgen(begin): c/cuda_driver
CUdeviceptr_v2 = ctypes.c_ulonglong
CUdeviceptr = CUdeviceptr_v2
CUdevice_v1 = ctypes.c_int
CUdevice = CUdevice_v1
CUcontext = ctypes.c_void_p
CUmodule = ctypes.c_void_p
CUfunction = ctypes.c_void_p
CUstream = ctypes.c_void_p
CUfunction_attribute_enum = ctypes.c_uint
CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0
CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1
CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES = 2
CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3
CU_FUNC_ATTRIBUTE_NUM_REGS = 4
CU_FUNC_ATTRIBUTE_PTX_VERSION = 5
CU_FUNC_ATTRIBUTE_BINARY_VERSION = 6
CU_FUNC_ATTRIBUTE_CACHE_MODE_CA = 7
CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT = 9
CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET = 10
CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH = 11
CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT = 12
CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH = 13
CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED = 14
CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE = 15
CU_FUNC_ATTRIBUTE_DEVICE_NODE_UPDATE_SUPPORTED = 16
CU_FUNC_ATTRIBUTE_SHARED_MEMORY_MODE = 17
CU_FUNC_ATTRIBUTE_MAX = 18
CUfunction_attribute = CUfunction_attribute_enum
CUjit_option_enum = ctypes.c_uint
CU_JIT_MAX_REGISTERS = 0
CU_JIT_THREADS_PER_BLOCK = 1
CU_JIT_WALL_TIME = 2
CU_JIT_INFO_LOG_BUFFER = 3
CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4
CU_JIT_ERROR_LOG_BUFFER = 5
CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6
CU_JIT_OPTIMIZATION_LEVEL = 7
CU_JIT_TARGET_FROM_CUCONTEXT = 8
CU_JIT_TARGET = 9
CU_JIT_FALLBACK_STRATEGY = 10
CU_JIT_GENERATE_DEBUG_INFO = 11
CU_JIT_LOG_VERBOSE = 12
CU_JIT_GENERATE_LINE_INFO = 13
CU_JIT_CACHE_MODE = 14
CU_JIT_NEW_SM3X_OPT = 15
CU_JIT_FAST_COMPILE = 16
CU_JIT_GLOBAL_SYMBOL_NAMES = 17
CU_JIT_GLOBAL_SYMBOL_ADDRESSES = 18
CU_JIT_GLOBAL_SYMBOL_COUNT = 19
CU_JIT_LTO = 20
CU_JIT_FTZ = 21
CU_JIT_PREC_DIV = 22
CU_JIT_PREC_SQRT = 23
CU_JIT_FMA = 24
CU_JIT_REFERENCED_KERNEL_NAMES = 25
CU_JIT_REFERENCED_KERNEL_COUNT = 26
CU_JIT_REFERENCED_VARIABLE_NAMES = 27
CU_JIT_REFERENCED_VARIABLE_COUNT = 28
CU_JIT_OPTIMIZE_UNUSED_DEVICE_VARIABLES = 29
CU_JIT_POSITION_INDEPENDENT_CODE = 30
CU_JIT_MIN_CTA_PER_SM = 31
CU_JIT_MAX_THREADS_PER_BLOCK = 32
CU_JIT_OVERRIDE_DIRECTIVE_VALUES = 33
CU_JIT_SPLIT_COMPILE = 34
CU_JIT_BINARY_LOADER_THREAD_COUNT = 35
CU_JIT_NUM_OPTIONS = 36
CUjit_option = CUjit_option_enum
CUstreamCaptureStatus_enum = ctypes.c_uint
CU_STREAM_CAPTURE_STATUS_NONE = 0
CU_STREAM_CAPTURE_STATUS_ACTIVE = 1
CU_STREAM_CAPTURE_STATUS_INVALIDATED = 2
CUstreamCaptureStatus = CUstreamCaptureStatus_enum
cudaError_enum = ctypes.c_uint
CUDA_SUCCESS = 0
CUDA_ERROR_INVALID_VALUE = 1
CUDA_ERROR_OUT_OF_MEMORY = 2
CUDA_ERROR_NOT_INITIALIZED = 3
CUDA_ERROR_DEINITIALIZED = 4
CUDA_ERROR_PROFILER_DISABLED = 5
CUDA_ERROR_PROFILER_NOT_INITIALIZED = 6
CUDA_ERROR_PROFILER_ALREADY_STARTED = 7
CUDA_ERROR_PROFILER_ALREADY_STOPPED = 8
CUDA_ERROR_STUB_LIBRARY = 34
CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER = 36
CUDA_ERROR_DEVICE_UNAVAILABLE = 46
CUDA_ERROR_MULTICAST_RESOURCE_FULL = 47
CUDA_ERROR_NO_DEVICE = 100
CUDA_ERROR_INVALID_DEVICE = 101
CUDA_ERROR_DEVICE_NOT_LICENSED = 102
CUDA_ERROR_INVALID_IMAGE = 200
CUDA_ERROR_INVALID_CONTEXT = 201
CUDA_ERROR_CONTEXT_ALREADY_CURRENT = 202
CUDA_ERROR_MAP_FAILED = 205
CUDA_ERROR_UNMAP_FAILED = 206
CUDA_ERROR_ARRAY_IS_MAPPED = 207
CUDA_ERROR_ALREADY_MAPPED = 208
CUDA_ERROR_NO_BINARY_FOR_GPU = 209
CUDA_ERROR_ALREADY_ACQUIRED = 210
CUDA_ERROR_NOT_MAPPED = 211
CUDA_ERROR_NOT_MAPPED_AS_ARRAY = 212
CUDA_ERROR_NOT_MAPPED_AS_POINTER = 213
CUDA_ERROR_ECC_UNCORRECTABLE = 214
CUDA_ERROR_UNSUPPORTED_LIMIT = 215
CUDA_ERROR_CONTEXT_ALREADY_IN_USE = 216
CUDA_ERROR_PEER_ACCESS_UNSUPPORTED = 217
CUDA_ERROR_INVALID_PTX = 218
CUDA_ERROR_INVALID_GRAPHICS_CONTEXT = 219
CUDA_ERROR_NVLINK_UNCORRECTABLE = 220
CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221
CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222
CUDA_ERROR_JIT_COMPILATION_DISABLED = 223
CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY = 224
CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC = 225
CUDA_ERROR_CONTAINED = 226
CUDA_ERROR_INSUFFICIENT_LOADER_VERSION = 227
CUDA_ERROR_INVALID_SOURCE = 300
CUDA_ERROR_FILE_NOT_FOUND = 301
CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND = 302
CUDA_ERROR_SHARED_OBJECT_INIT_FAILED = 303
CUDA_ERROR_OPERATING_SYSTEM = 304
CUDA_ERROR_INVALID_HANDLE = 400
CUDA_ERROR_ILLEGAL_STATE = 401
CUDA_ERROR_LOSSY_QUERY = 402
CUDA_ERROR_NOT_FOUND = 500
CUDA_ERROR_NOT_READY = 600
CUDA_ERROR_ILLEGAL_ADDRESS = 700
CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701
CUDA_ERROR_LAUNCH_TIMEOUT = 702
CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING = 703
CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = 704
CUDA_ERROR_PEER_ACCESS_NOT_ENABLED = 705
CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE = 708
CUDA_ERROR_CONTEXT_IS_DESTROYED = 709
CUDA_ERROR_ASSERT = 710
CUDA_ERROR_TOO_MANY_PEERS = 711
CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712
CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED = 713
CUDA_ERROR_HARDWARE_STACK_ERROR = 714
CUDA_ERROR_ILLEGAL_INSTRUCTION = 715
CUDA_ERROR_MISALIGNED_ADDRESS = 716
CUDA_ERROR_INVALID_ADDRESS_SPACE = 717
CUDA_ERROR_INVALID_PC = 718
CUDA_ERROR_LAUNCH_FAILED = 719
CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720
CUDA_ERROR_TENSOR_MEMORY_LEAK = 721
CUDA_ERROR_NOT_PERMITTED = 800
CUDA_ERROR_NOT_SUPPORTED = 801
CUDA_ERROR_SYSTEM_NOT_READY = 802
CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803
CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804
CUDA_ERROR_MPS_CONNECTION_FAILED = 805
CUDA_ERROR_MPS_RPC_FAILURE = 806
CUDA_ERROR_MPS_SERVER_NOT_READY = 807
CUDA_ERROR_MPS_MAX_CLIENTS_REACHED = 808
CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED = 809
CUDA_ERROR_MPS_CLIENT_TERMINATED = 810
CUDA_ERROR_CDP_NOT_SUPPORTED = 811
CUDA_ERROR_CDP_VERSION_MISMATCH = 812
CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900
CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901
CUDA_ERROR_STREAM_CAPTURE_MERGE = 902
CUDA_ERROR_STREAM_CAPTURE_UNMATCHED = 903
CUDA_ERROR_STREAM_CAPTURE_UNJOINED = 904
CUDA_ERROR_STREAM_CAPTURE_ISOLATION = 905
CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906
CUDA_ERROR_CAPTURED_EVENT = 907
CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD = 908
CUDA_ERROR_TIMEOUT = 909
CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE = 910
CUDA_ERROR_EXTERNAL_DEVICE = 911
CUDA_ERROR_INVALID_CLUSTER_SIZE = 912
CUDA_ERROR_FUNCTION_NOT_LOADED = 913
CUDA_ERROR_INVALID_RESOURCE_TYPE = 914
CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION = 915
CUDA_ERROR_KEY_ROTATION = 916
CUDA_ERROR_STREAM_DETACHED = 917
CUDA_ERROR_GRAPH_RECAPTURE_FAILURE = 918
CUDA_ERROR_FABRIC_NOT_READY = 919
CUDA_ERROR_UNKNOWN = 999
CUresult = cudaError_enum


class CudaDriver(cdecl.CLibrary):
    """The header's functions, each bound on first access."""

    _variadic_ = ()
    cuGetErrorString = cdecl.Prototype(
        lambda: (CUresult, CUresult, ctypes.POINTER(ctypes.c_char_p))
    )
    """cuGetErrorString(error, pStr)"""
    cuGetErrorName = cdecl.Prototype(lambda: (CUresult, CUresult, ctypes.POINTER(ctypes.c_char_p)))
    """cuGetErrorName(error, pStr)"""
    cuInit = cdecl.Prototype(lambda: (CUresult, ctypes.c_uint))
    """cuInit(Flags)"""
    cuDeviceGet = cdecl.Prototype(lambda: (CUresult, ctypes.POINTER(CUdevice), ctypes.c_int))
    """cuDeviceGet(device, ordinal)"""
    cuDeviceGetCount = cdecl.Prototype(lambda: (CUresult, ctypes.POINTER(ctypes.c_int)))
    """cuDeviceGetCount(count)"""
    cuDeviceGetName = cdecl.Prototype(
        lambda: (CUresult, ctypes.POINTER(ctypes.c_char), ctypes.c_int, CUdevice)
    )
    """cuDeviceGetName(name, len, dev)"""
    cuDevicePrimaryCtxRetain = cdecl.Prototype(
        lambda: (CUresult, ctypes.POINTER(CUcontext), CUdevice)
    )
    """cuDevicePrimaryCtxRetain(pctx, dev)"""
    cuCtxSynchronize = cdecl.Prototype(lambda: (CUresult,))
    cuCtxGetApiVersion = cdecl.Prototype(
        lambda: (CUresult, cdecl.handle("CUctx_st"), ctypes.POINTER(ctypes.c_uint))
    )
    """cuCtxGetApiVersion(ctx, version)"""
    cuModuleLoadDataEx = cdecl.Prototype(
        lambda: (
            CUresult,
            ctypes.POINTER(CUmodule),
            cdecl.const(ctypes.c_void_p),
            ctypes.c_uint,
            ctypes.POINTER(CUjit_option),
            ctypes.POINTER(ctypes.c_void_p),
        )
    )
    """cuModuleLoadDataEx(module, image, numOptions, options, optionValues)"""
    cuModuleUnload = cdecl.Prototype(lambda: (CUresult, cdecl.handle("CUmod_st")))
    """cuModuleUnload(hmod)"""
    cuModuleGetFunction = cdecl.Prototype(
        lambda: (CUresult, ctypes.POINTER(CUfunction), cdecl.handle("CUmod_st"), ctypes.c_char_p)
    )
    """cuModuleGetFunction(hfunc, hmod, name)"""
    cuStreamIsCapturing = cdecl.Prototype(
        lambda: (CUresult, cdecl.handle("CUstream_st"), ctypes.POINTER(CUstreamCaptureStatus))
    )
    """cuStreamIsCapturing(hStream, captureStatus)"""
    cuFuncGetAttribute = cdecl.Prototype(
        lambda: (
            CUresult,
            ctypes.POINTER(ctypes.c_int),
            CUfunction_attribute,
            cdecl.handle("CUfunc_st"),
        )
    )
    """cuFuncGetAttribute(pi, attrib, hfunc)"""
    cuFuncSetAttribute = cdecl.Prototype(
        lambda: (CUresult, cdecl.handle("CUfunc_st"), CUfunction_attribute, ctypes.c_int)
    )
    """cuFuncSetAttribute(hfunc, attrib, value)"""
    cuFuncGetParamInfo = cdecl.Prototype(
        lambda: (
            CUresult,
            cdecl.handle("CUfunc_st"),
            ctypes.c_size_t,
            ctypes.POINTER(ctypes.c_size_t),
            ctypes.POINTER(ctypes.c_size_t),
        )
    )
    """cuFuncGetParamInfo(func, paramIndex, paramOffset, paramSize)"""
    cuLaunchKernel = cdecl.Prototype(
        lambda: (
            CUresult,
            cdecl.handle("CUfunc_st"),
            ctypes.c_uint,
            ctypes.c_uint,
            ctypes.c_uint,
            ctypes.c_uint,
            ctypes.c_uint,
            ctypes.c_uint,
            ctypes.c_uint,
            cdecl.handle("CUstream_st"),
            ctypes.POINTER(ctypes.c_void_p),
            ctypes.POINTER(ctypes.c_void_p),
        )
    )
    """cuLaunchKernel(f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY,
    blockDimZ, sharedMemBytes, hStream, kernelParams, extra)
    """
    cuMemAlloc = cdecl.Prototype(
        lambda: (CUresult, ctypes.POINTER(CUdeviceptr), ctypes.c_size_t), symbol="cuMemAlloc_v2"
    )
    """cuMemAlloc(dptr, bytesize)"""
    cuMemFree = cdecl.Prototype(lambda: (CUresult, CUdeviceptr), symbol="cuMemFree_v2")
    """cuMemFree(dptr)"""
    cuMemcpyHtoD = cdecl.Prototype(
        lambda: (CUresult, CUdeviceptr, cdecl.const(ctypes.c_void_p), ctypes.c_size_t),
        symbol="cuMemcpyHtoD_v2",
    )
    """cuMemcpyHtoD(dstDevice, srcHost, ByteCount)"""
    cuMemcpyDtoH = cdecl.Prototype(
        lambda: (CUresult, ctypes.c_void_p, CUdeviceptr, ctypes.c_size_t), symbol="cuMemcpyDtoH_v2"
    )
    """cuMemcpyDtoH(dstHost, srcDevice, ByteCount)"""
    cuCtxPopCurrent = cdecl.Prototype(
        lambda: (CUresult, ctypes.POINTER(CUcontext)), symbol="cuCtxPopCurrent_v2"
    )
    """cuCtxPopCurrent(pctx)"""
    cuCtxPushCurrent = cdecl.Prototype(
        lambda: (CUresult, cdecl.handle("CUctx_st")), symbol="cuCtxPushCurrent_v2"
    )
    """cuCtxPushCurrent(ctx)"""
    cuDevicePrimaryCtxRelease = cdecl.Prototype(
        lambda: (CUresult, CUdevice), symbol="cuDevicePrimaryCtxRelease_v2"
    )
    """cuDevicePrimaryCtxRelease(dev)"""


# stubgen checksum: d84197e5
# tvm-ffi-stubgen(end)

"""The C ABI of TVM FFI and DLPack, as ctypes declarations."""

# tvm-ffi-stubgen(begin): import-section
# isort: off
import ctypes

from . import cdecl

# isort: on
# stubgen checksum: 7782dbcb
# tvm-ffi-stubgen(end)

# tvm-ffi-stubgen(begin): c/tvm_ffi_abi
DLPACK_MAJOR_VERSION = 1
DLPACK_MINOR_VERSION = 4
DLPACK_FLAG_BITMASK_READ_ONLY = 1
DLPACK_FLAG_BITMASK_IS_COPIED = 2
DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED = 4
TVM_FFI_VERSION_MAJOR = 0
TVM_FFI_VERSION_MINOR = 1
TVM_FFI_VERSION_PATCH = 16


class DLPackVersion(cdecl.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
    )


DLDeviceType = ctypes.c_uint
kDLCPU = 1
kDLCUDA = 2
kDLCUDAHost = 3
kDLOpenCL = 4
kDLVulkan = 7
kDLMetal = 8
kDLVPI = 9
kDLROCM = 10
kDLROCMHost = 11
kDLExtDev = 12
kDLCUDAManaged = 13
kDLOneAPI = 14
kDLWebGPU = 15
kDLHexagon = 16
kDLMAIA = 17
kDLTrn = 18
kDLTPU = 19
kDLTPUHost = 20
kDLAscend = 21


class DLDevice(cdecl.Structure):
    _fields_ = (
        ("device_type", DLDeviceType),
        ("device_id", ctypes.c_int32),
    )


DLDataTypeCode = ctypes.c_uint
kDLInt = 0
kDLUInt = 1
kDLFloat = 2
kDLOpaqueHandle = 3
kDLBfloat = 4
kDLComplex = 5
kDLBool = 6
kDLFloat8_e3m4 = 7
kDLFloat8_e4m3 = 8
kDLFloat8_e4m3b11fnuz = 9
kDLFloat8_e4m3fn = 10
kDLFloat8_e4m3fnuz = 11
kDLFloat8_e5m2 = 12
kDLFloat8_e5m2fnuz = 13
kDLFloat8_e8m0fnu = 14
kDLFloat6_e2m3fn = 15
kDLFloat6_e3m2fn = 16
kDLFloat4_e2m1fn = 17
kDLBcomplex = 18


class DLDataType(cdecl.Structure):
    _fields_ = (
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
    )


class DLTensor(cdecl.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", DLDevice),
        ("ndim", ctypes.c_int32),
        ("dtype", DLDataType),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class DLManagedTensor(cdecl.Structure):
    pass


DLManagedTensor._fields_ = (
    ("dl_tensor", DLTensor),
    ("manager_ctx", ctypes.c_void_p),
    ("deleter", cdecl.CFUNCTYPE(None, ctypes.POINTER(DLManagedTensor))),
)


class DLManagedTensorVersioned(cdecl.Structure):
    pass


DLManagedTensorVersioned._fields_ = (
    ("version", DLPackVersion),
    ("manager_ctx", ctypes.c_void_p),
    ("deleter", cdecl.CFUNCTYPE(None, ctypes.POINTER(DLManagedTensorVersioned))),
    ("flags", ctypes.c_uint64),
    ("dl_tensor", DLTensor),
)
DLPackManagedTensorAllocator = cdecl.CFUNCTYPE(
    ctypes.c_int,
    ctypes.POINTER(DLTensor),
    ctypes.POINTER(ctypes.POINTER(DLManagedTensorVersioned)),
    ctypes.c_void_p,
    cdecl.CFUNCTYPE(
        None,
        ctypes.c_void_p,
        cdecl.const(ctypes.POINTER(ctypes.c_char)),
        cdecl.const(ctypes.POINTER(ctypes.c_char)),
    ),
)
DLPackManagedTensorFromPyObjectNoSync = cdecl.CFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.POINTER(DLManagedTensorVersioned))
)
DLPackDLTensorFromPyObjectNoSync = cdecl.CFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(DLTensor)
)
DLPackCurrentWorkStream = cdecl.CFUNCTYPE(
    ctypes.c_int, DLDeviceType, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p)
)
DLPackManagedTensorToPyObjectNoSync = cdecl.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(DLManagedTensorVersioned), ctypes.POINTER(ctypes.c_void_p)
)


class DLPackExchangeAPIHeader(cdecl.Structure):
    pass


DLPackExchangeAPIHeader._fields_ = (
    ("version", DLPackVersion),
    ("prev_api", ctypes.POINTER(DLPackExchangeAPIHeader)),
)


class DLPackExchangeAPI(cdecl.Structure):
    _fields_ = (
        ("header", DLPackExchangeAPIHeader),
        ("managed_tensor_allocator", DLPackManagedTensorAllocator),
        ("managed_tensor_from_py_object_no_sync", DLPackManagedTensorFromPyObjectNoSync),
        ("managed_tensor_to_py_object_no_sync", DLPackManagedTensorToPyObjectNoSync),
        ("dltensor_from_py_object_no_sync", DLPackDLTensorFromPyObjectNoSync),
        ("current_work_stream", DLPackCurrentWorkStream),
    )


class TVMFFIVersion(cdecl.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("patch", ctypes.c_uint32),
    )


TVMFFITypeIndex = ctypes.c_int
kTVMFFIAny = -1
kTVMFFINone = 0
kTVMFFIInt = 1
kTVMFFIBool = 2
kTVMFFIFloat = 3
kTVMFFIOpaquePtr = 4
kTVMFFIDataType = 5
kTVMFFIDevice = 6
kTVMFFIDLTensorPtr = 7
kTVMFFIRawStr = 8
kTVMFFIByteArrayPtr = 9
kTVMFFIObjectRValueRef = 10
kTVMFFISmallStr = 11
kTVMFFISmallBytes = 12
kTVMFFIUnchanged = 13
kTVMFFIStaticObjectBegin = 64
kTVMFFIObject = 64
kTVMFFIStr = 65
kTVMFFIBytes = 66
kTVMFFIError = 67
kTVMFFIFunction = 68
kTVMFFIShape = 69
kTVMFFITensor = 70
kTVMFFIArray = 71
kTVMFFIMap = 72
kTVMFFIModule = 73
kTVMFFIOpaquePyObject = 74
kTVMFFIList = 75
kTVMFFIDict = 76
kTVMFFIVisitInterrupt = 77
kTVMFFIBigInt = 78
kTVMFFIStaticObjectEnd = 79
kTVMFFIDynObjectBegin = 128
TVMFFIObjectHandle = ctypes.c_void_p
TVMFFIObjectDeleterFlagBitMask = ctypes.c_uint
kTVMFFIObjectDeleterFlagBitMaskStrong = 1
kTVMFFIObjectDeleterFlagBitMaskWeak = 2
kTVMFFIObjectDeleterFlagBitMaskBoth = 3


class _TVMFFIObject_3(cdecl.Union):
    _fields_ = (
        ("deleter", cdecl.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int)),
        ("_ensure_align", ctypes.c_int64),
    )


class TVMFFIObject(cdecl.Structure):
    _anonymous_ = ("_anon3_",)
    _fields_ = (
        ("combined_ref_count", ctypes.c_uint64),
        ("type_index", ctypes.c_int32),
        ("_padding", ctypes.c_uint32),
        ("_anon3_", _TVMFFIObject_3),
    )


class _TVMFFIAny_1(cdecl.Union):
    _fields_ = (
        ("zero_padding", ctypes.c_uint32),
        ("small_str_len", ctypes.c_uint32),
    )


class _TVMFFIAny_2(cdecl.Union):
    _fields_ = (
        ("v_int64", ctypes.c_int64),
        ("v_float64", ctypes.c_double),
        ("v_ptr", ctypes.c_void_p),
        ("v_c_str", ctypes.c_void_p),
        ("v_obj", ctypes.POINTER(TVMFFIObject)),
        ("v_dtype", DLDataType),
        ("v_device", DLDevice),
        ("v_bytes", ctypes.c_char * 8),
        ("v_uint64", ctypes.c_uint64),
    )


class TVMFFIAny(cdecl.Structure):
    _anonymous_ = ("_anon1_", "_anon2_")
    _fields_ = (
        ("type_index", ctypes.c_int32),
        ("_anon1_", _TVMFFIAny_1),
        ("_anon2_", _TVMFFIAny_2),
    )


class TVMFFIByteArray(cdecl.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("size", ctypes.c_size_t),
    )


class TVMFFIShapeCell(cdecl.Structure):
    _fields_ = (
        ("data", ctypes.POINTER(ctypes.c_int64)),
        ("size", ctypes.c_size_t),
    )


class TVMFFISeqCell(cdecl.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("size", ctypes.c_int64),
        ("capacity", ctypes.c_int64),
        ("data_deleter", cdecl.CFUNCTYPE(None, ctypes.c_void_p)),
    )


TVMFFIBacktraceUpdateMode = ctypes.c_uint
kTVMFFIBacktraceUpdateModeReplace = 0
kTVMFFIBacktraceUpdateModeAppend = 1


class TVMFFIErrorCell(cdecl.Structure):
    _fields_ = (
        ("kind", TVMFFIByteArray),
        ("message", TVMFFIByteArray),
        ("backtrace", TVMFFIByteArray),
        (
            "update_backtrace",
            cdecl.CFUNCTYPE(
                None, TVMFFIObjectHandle, ctypes.POINTER(TVMFFIByteArray), ctypes.c_int32
            ),
        ),
        ("cause_chain", TVMFFIObjectHandle),
        ("extra_context", TVMFFIObjectHandle),
    )


TVMFFISafeCallType = cdecl.CFUNCTYPE(
    ctypes.c_int,
    ctypes.c_void_p,
    ctypes.POINTER(TVMFFIAny),
    ctypes.c_int32,
    ctypes.POINTER(TVMFFIAny),
)


class TVMFFIFunctionCell(cdecl.Structure):
    _fields_ = (
        ("safe_call", TVMFFISafeCallType),
        ("cpp_call", ctypes.c_void_p),
    )


class TVMFFIOpaqueObjectCell(cdecl.Structure):
    _fields_ = (("handle", ctypes.c_void_p),)


class TVMFFIObjectAllocHeader(cdecl.Structure):
    _fields_ = (("delete_space", cdecl.CFUNCTYPE(None, ctypes.c_void_p)),)


class TVMFFICustomAllocator(cdecl.Structure):
    _fields_ = (
        (
            "allocate",
            cdecl.CFUNCTYPE(
                ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int32, ctypes.c_void_p
            ),
        ),
        ("context", ctypes.c_void_p),
    )


TVMFFIFieldGetter = cdecl.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(TVMFFIAny))
TVMFFIFieldSetter = cdecl.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(TVMFFIAny))
TVMFFIObjectCreator = cdecl.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(TVMFFIObjectHandle))
TVMFFIFieldFlagBitMask = ctypes.c_uint
kTVMFFIFieldFlagBitMaskWritable = 1
kTVMFFIFieldFlagBitMaskHasDefault = 2
kTVMFFIFieldFlagBitMaskIsStaticMethod = 4
kTVMFFIFieldFlagBitMaskSEqHashIgnore = 8
kTVMFFIFieldFlagBitMaskSEqHashDefPattern = 16
kTVMFFIFieldFlagBitMaskDefaultFromFactory = 32
kTVMFFIFieldFlagBitMaskReprOff = 64
kTVMFFIFieldFlagBitMaskCompareOff = 128
kTVMFFIFieldFlagBitMaskHashOff = 256
kTVMFFIFieldFlagBitMaskInitOff = 512
kTVMFFIFieldFlagBitMaskKwOnly = 1024
kTVMFFIFieldFlagBitSetterIsFunctionObj = 2048
kTVMFFIFieldFlagBitMaskSEqHashDefSimple = 4096
TVMFFISEqHashKind = ctypes.c_uint
kTVMFFISEqHashKindUnsupported = 0
kTVMFFISEqHashKindTreeNode = 1
kTVMFFISEqHashKindFreeVar = 2
kTVMFFISEqHashKindDAGNode = 3
kTVMFFISEqHashKindConstTreeNode = 4
kTVMFFISEqHashKindUniqueInstance = 5
TVMFFIDefRegionKind = ctypes.c_uint
kTVMFFIDefRegionKindNone = 0
kTVMFFIDefRegionKindPattern = 1
kTVMFFIDefRegionKindSimple = 2


class TVMFFIFieldInfo(cdecl.Structure):
    _fields_ = (
        ("name", TVMFFIByteArray),
        ("doc", TVMFFIByteArray),
        ("metadata", TVMFFIByteArray),
        ("flags", ctypes.c_int64),
        ("size", ctypes.c_int64),
        ("alignment", ctypes.c_int64),
        ("offset", ctypes.c_int64),
        ("getter", TVMFFIFieldGetter),
        ("setter", ctypes.c_void_p),
        ("default_value_or_factory", TVMFFIAny),
        ("field_static_type_index", ctypes.c_int32),
    )


class TVMFFIMethodInfo(cdecl.Structure):
    _fields_ = (
        ("name", TVMFFIByteArray),
        ("doc", TVMFFIByteArray),
        ("metadata", TVMFFIByteArray),
        ("flags", ctypes.c_int64),
        ("method", TVMFFIAny),
    )


class TVMFFITypeMetadata(cdecl.Structure):
    _fields_ = (
        ("doc", TVMFFIByteArray),
        ("creator", TVMFFIObjectCreator),
        ("total_size", ctypes.c_int32),
        ("structural_eq_hash_kind", TVMFFISEqHashKind),
    )


class TVMFFITypeAttrColumn(cdecl.Structure):
    _fields_ = (
        ("data", ctypes.POINTER(TVMFFIAny)),
        ("size", ctypes.c_int32),
        ("begin_index", ctypes.c_int32),
    )


class TVMFFITypeInfo(cdecl.Structure):
    pass


TVMFFITypeInfo._fields_ = (
    ("type_index", ctypes.c_int32),
    ("type_depth", ctypes.c_int32),
    ("type_key", TVMFFIByteArray),
    ("type_ancestors", ctypes.POINTER(ctypes.POINTER(TVMFFITypeInfo))),
    ("type_key_hash", ctypes.c_uint64),
    ("num_fields", ctypes.c_int32),
    ("num_methods", ctypes.c_int32),
    ("fields", ctypes.POINTER(TVMFFIFieldInfo)),
    ("methods", ctypes.POINTER(TVMFFIMethodInfo)),
    ("metadata", ctypes.POINTER(TVMFFITypeMetadata)),
)
TVMFFIStreamHandle = ctypes.c_void_p


class TvmFfiAbi(cdecl.CLibrary):
    """The header's functions, each bound on first access."""

    _variadic_ = ("TVMFFIEnvGetDLPackManagedTensorAllocator", "TVMFFIEnvCheckSignals")
    TVMFFIGetVersion = cdecl.Prototype(lambda: (None, ctypes.POINTER(TVMFFIVersion)))
    """TVMFFIGetVersion(out_version)"""
    TVMFFIObjectIncRef = cdecl.Prototype(lambda: (ctypes.c_int, TVMFFIObjectHandle))
    """TVMFFIObjectIncRef(obj)"""
    TVMFFIObjectDecRef = cdecl.Prototype(lambda: (ctypes.c_int, TVMFFIObjectHandle))
    """TVMFFIObjectDecRef(obj)"""
    TVMFFIObjectCreateOpaque = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.c_void_p,
            ctypes.c_int32,
            cdecl.CFUNCTYPE(None, ctypes.c_void_p),
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFIObjectCreateOpaque(handle, type_index, deleter, out)"""
    TVMFFIGetCustomAllocator = cdecl.Prototype(lambda: (ctypes.POINTER(TVMFFICustomAllocator),))
    TVMFFISetCustomAllocator = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFICustomAllocator))
    )
    """TVMFFISetCustomAllocator(allocator)"""
    TVMFFITypeKeyToIndex = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(ctypes.c_int32))
    )
    """TVMFFITypeKeyToIndex(type_key, out_tindex)"""
    TVMFFIFunctionCreate = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.c_void_p,
            TVMFFISafeCallType,
            cdecl.CFUNCTYPE(None, ctypes.c_void_p),
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFIFunctionCreate(self, safe_call, deleter, out)"""
    TVMFFIFunctionGetGlobal = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(TVMFFIObjectHandle))
    )
    """TVMFFIFunctionGetGlobal(name, out)"""
    TVMFFIAnyViewToOwnedAny = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIAny), ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIAnyViewToOwnedAny(any_view, out)"""
    TVMFFIFunctionCall = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            TVMFFIObjectHandle,
            ctypes.POINTER(TVMFFIAny),
            ctypes.c_int32,
            ctypes.POINTER(TVMFFIAny),
        )
    )
    """TVMFFIFunctionCall(func, args, num_args, result)"""
    TVMFFIErrorMoveFromRaised = cdecl.Prototype(lambda: (None, ctypes.POINTER(TVMFFIObjectHandle)))
    """TVMFFIErrorMoveFromRaised(result)"""
    TVMFFIErrorSetRaised = cdecl.Prototype(lambda: (None, TVMFFIObjectHandle))
    """TVMFFIErrorSetRaised(error)"""
    TVMFFIErrorSetRaisedFromCStr = cdecl.Prototype(lambda: (None, ctypes.c_char_p, ctypes.c_char_p))
    """TVMFFIErrorSetRaisedFromCStr(kind, message)"""
    TVMFFIErrorSetRaisedFromCStrParts = cdecl.Prototype(
        lambda: (None, ctypes.c_char_p, ctypes.POINTER(ctypes.c_char_p), ctypes.c_int32)
    )
    """TVMFFIErrorSetRaisedFromCStrParts(kind, message_parts, num_parts)"""
    TVMFFIErrorCreate = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFIErrorCreate(kind, message, backtrace, out)"""
    TVMFFIErrorCreateWithCauseAndExtraContext = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIByteArray),
            TVMFFIObjectHandle,
            TVMFFIObjectHandle,
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFIErrorCreateWithCauseAndExtraContext(kind, message, backtrace,
    cause_chain, extra_context, out)
    """
    TVMFFITensorFromDLPack = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(DLManagedTensor),
            ctypes.c_int32,
            ctypes.c_int32,
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFITensorFromDLPack(from, require_alignment, require_contiguous, out)"""
    TVMFFITensorToDLPack = cdecl.Prototype(
        lambda: (ctypes.c_int, TVMFFIObjectHandle, ctypes.POINTER(ctypes.POINTER(DLManagedTensor)))
    )
    """TVMFFITensorToDLPack(from, out)"""
    TVMFFITensorFromDLPackVersioned = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(DLManagedTensorVersioned),
            ctypes.c_int32,
            ctypes.c_int32,
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFITensorFromDLPackVersioned(from, require_alignment, require_contiguous, out)"""
    TVMFFITensorToDLPackVersioned = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            TVMFFIObjectHandle,
            ctypes.POINTER(ctypes.POINTER(DLManagedTensorVersioned)),
        )
    )
    """TVMFFITensorToDLPackVersioned(from, out)"""
    TVMFFITensorCreateUnsafeView = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            TVMFFIObjectHandle,
            ctypes.POINTER(DLTensor),
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFITensorCreateUnsafeView(source, prototype, out)"""
    TVMFFIStringFromByteArray = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIStringFromByteArray(input, out)"""
    TVMFFIBytesFromByteArray = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIBytesFromByteArray(input, out)"""
    TVMFFIBigIntFromByteArray = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIBigIntFromByteArray(input, out)"""
    TVMFFIBigIntGetContentByteArray = cdecl.Prototype(
        lambda: (TVMFFIByteArray, ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIBigIntGetContentByteArray(value)"""
    TVMFFIDataTypeFromString = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), ctypes.POINTER(DLDataType))
    )
    """TVMFFIDataTypeFromString(str, out)"""
    TVMFFIDataTypeToString = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(DLDataType), ctypes.POINTER(TVMFFIAny))
    )
    """TVMFFIDataTypeToString(dtype, out)"""
    TVMFFIFunctionSetGlobal = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIByteArray), TVMFFIObjectHandle, ctypes.c_int)
    )
    """TVMFFIFunctionSetGlobal(name, f, allow_override)"""
    TVMFFIFunctionSetGlobalFromMethodInfo = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(TVMFFIMethodInfo), ctypes.c_int)
    )
    """TVMFFIFunctionSetGlobalFromMethodInfo(method_info, allow_override)"""
    TVMFFITypeRegisterField = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_int32, ctypes.POINTER(TVMFFIFieldInfo))
    )
    """TVMFFITypeRegisterField(type_index, info)"""
    TVMFFITypeRegisterMethod = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_int32, ctypes.POINTER(TVMFFIMethodInfo))
    )
    """TVMFFITypeRegisterMethod(type_index, info)"""
    TVMFFITypeRegisterMetadata = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_int32, ctypes.POINTER(TVMFFITypeMetadata))
    )
    """TVMFFITypeRegisterMetadata(type_index, metadata)"""
    TVMFFITypeRegisterAttr = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.c_int32,
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.POINTER(TVMFFIAny),
        )
    )
    """TVMFFITypeRegisterAttr(type_index, attr_name, attr_value)"""
    TVMFFIGetTypeAttrColumn = cdecl.Prototype(
        lambda: (ctypes.POINTER(TVMFFITypeAttrColumn), ctypes.POINTER(TVMFFIByteArray))
    )
    """TVMFFIGetTypeAttrColumn(attr_name)"""
    TVMFFIBacktrace = cdecl.Prototype(
        lambda: (
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.c_char_p,
            ctypes.c_int,
            ctypes.c_char_p,
            ctypes.c_int,
        )
    )
    """TVMFFIBacktrace(filename, lineno, func, cross_ffi_boundary)"""
    TVMFFITypeGetOrAllocIndex = cdecl.Prototype(
        lambda: (
            ctypes.c_int32,
            ctypes.POINTER(TVMFFIByteArray),
            ctypes.c_int32,
            ctypes.c_int32,
            ctypes.c_int32,
            ctypes.c_int32,
            ctypes.c_int32,
        )
    )
    """TVMFFITypeGetOrAllocIndex(type_key, static_type_index, type_depth,
    num_child_slots, child_slots_can_overflow, parent_type_index)
    """
    TVMFFIGetTypeInfo = cdecl.Prototype(lambda: (ctypes.POINTER(TVMFFITypeInfo), ctypes.c_int32))
    """TVMFFIGetTypeInfo(type_index)"""
    TVMFFIHandleInitOnce = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(ctypes.c_void_p),
            cdecl.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_void_p)),
        )
    )
    """TVMFFIHandleInitOnce(handle_addr, init_func)"""
    TVMFFIHandleDeinitOnce = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.POINTER(ctypes.c_void_p),
            cdecl.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p),
        )
    )
    """TVMFFIHandleDeinitOnce(handle_addr, deinit_func)"""
    TVMFFIEnvSetStream = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            ctypes.c_int32,
            ctypes.c_int32,
            TVMFFIStreamHandle,
            ctypes.POINTER(TVMFFIStreamHandle),
        )
    )
    """TVMFFIEnvSetStream(device_type, device_id, stream, opt_out_original_stream)"""
    TVMFFIEnvGetStream = cdecl.Prototype(
        lambda: (TVMFFIStreamHandle, ctypes.c_int32, ctypes.c_int32)
    )
    """TVMFFIEnvGetStream(device_type, device_id)"""
    TVMFFIEnvSetDLPackManagedTensorAllocator = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            DLPackManagedTensorAllocator,
            ctypes.c_int,
            ctypes.POINTER(DLPackManagedTensorAllocator),
        )
    )
    """TVMFFIEnvSetDLPackManagedTensorAllocator(allocator, write_to_global_context,
    opt_out_original_allocator)
    """
    TVMFFIEnvGetDLPackManagedTensorAllocator = cdecl.Prototype(
        lambda: (DLPackManagedTensorAllocator,)
    )
    """TVMFFIEnvGetDLPackManagedTensorAllocator(...)"""
    TVMFFIEnvTensorAlloc = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.POINTER(DLTensor), ctypes.POINTER(TVMFFIObjectHandle))
    )
    """TVMFFIEnvTensorAlloc(prototype, out)"""
    TVMFFIEnvCheckSignals = cdecl.Prototype(lambda: (ctypes.c_int,))
    """TVMFFIEnvCheckSignals(...)"""
    TVMFFIEnvRegisterCAPI = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
    )
    """TVMFFIEnvRegisterCAPI(name, symbol)"""
    TVMFFIEnvModLookupFromImports = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            TVMFFIObjectHandle,
            ctypes.c_char_p,
            ctypes.POINTER(TVMFFIObjectHandle),
        )
    )
    """TVMFFIEnvModLookupFromImports(library_ctx, func_name, out)"""
    TVMFFIEnvModRegisterContextSymbol = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
    )
    """TVMFFIEnvModRegisterContextSymbol(name, symbol)"""
    TVMFFIEnvModRegisterSystemLibSymbol = cdecl.Prototype(
        lambda: (ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p)
    )
    """TVMFFIEnvModRegisterSystemLibSymbol(name, symbol)"""


# stubgen checksum: f3b74290
# tvm-ffi-stubgen(end)

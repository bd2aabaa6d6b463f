from ..values.scalars import DataType, Device, unpack_device, unpack_dtype

__all__ = ["DataType", "Device", "unpack_device", "unpack_dtype"]

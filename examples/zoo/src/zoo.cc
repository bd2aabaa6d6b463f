#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/enum.h>
#include <tvm/ffi/reflection/enum_def.h>
#include <tvm/ffi/reflection/registry.h>

namespace zoo {

namespace ffi = tvm::ffi;
namespace refl = tvm::ffi::reflection;

/// What an animal eats.
struct DietObj : ffi::EnumObj {
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("zoo.Diet", DietObj, ffi::EnumObj);
};

struct Diet : ffi::Enum {
  TVM_FFI_DEFINE_OBJECT_REF_METHODS_NOTNULLABLE(Diet, ffi::Enum, DietObj);
};

/// A resident of the zoo.
struct AnimalObj : ffi::Object {
  ffi::String name;
  Diet diet{ffi::UnsafeInit{}};
  /// In kilograms.
  double weight = 0;

  /// Eat a meal, and return the new weight.
  double Feed(double kilograms) {
    if (kilograms < 0) TVM_FFI_THROW(ValueError) << name << " will not give food back";
    return weight += kilograms;
  }

  static constexpr bool _type_mutable = true;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("zoo.Animal", AnimalObj, ffi::Object);
};

/// Multiply a float32 vector by a factor, in place.
void Scale(ffi::TensorView rations, double factor) {
  if (rations.ndim() != 1 || rations.dtype() != DLDataType{kDLFloat, 32, 1} ||
      rations.device().device_type != kDLCPU) {
    TVM_FFI_THROW(TypeError) << "rations must be a float32 vector on the CPU";
  }
  char* start = static_cast<char*>(rations.data_ptr()) + rations.byte_offset();
  for (int64_t i = 0; i < rations.size(0); ++i) {
    reinterpret_cast<float*>(start)[i * rations.stride(0)] *= factor;
  }
}

TVM_FFI_STATIC_INIT_BLOCK() {
  refl::ObjectDef<DietObj>(refl::init(false));
  refl::EnumDef<DietObj>("plants");
  refl::EnumDef<DietObj>("meat");

  refl::ObjectDef<AnimalObj>()
      .def_ro("name", &AnimalObj::name)
      .def_ro("diet", &AnimalObj::diet)
      .def_rw("weight", &AnimalObj::weight)
      .def("feed", &AnimalObj::Feed);

  refl::GlobalDef().def("zoo.scale", Scale);
}

}  // namespace zoo

#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/enum.h>
#include <tvm/ffi/extra/c_env_api.h>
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

void CheckRations(ffi::TensorView rations) {
  if (rations.ndim() != 1 || rations.dtype() != DLDataType{kDLFloat, 32, 1} ||
      rations.device().device_type != kDLCPU) {
    TVM_FFI_THROW(TypeError) << "rations must be a float32 vector on the CPU";
  }
}

float& At(ffi::TensorView vector, int64_t i) {
  char* start = static_cast<char*>(vector.data_ptr()) + vector.byte_offset();
  return reinterpret_cast<float*>(start)[i * vector.stride(0)];
}

/// Multiply a float32 vector by a factor, in place.
void Scale(ffi::TensorView rations, double factor) {
  CheckRations(rations);
  for (int64_t i = 0; i < rations.size(0); ++i) At(rations, i) *= factor;
}

/// A new vector with each animal's share of the rations.
ffi::Tensor Share(ffi::TensorView rations, int64_t animals) {
  CheckRations(rations);
  auto shares = ffi::Tensor::FromEnvAlloc(TVMFFIEnvTensorAlloc, rations.shape(), rations.dtype(),
                                          rations.device());
  for (int64_t i = 0; i < rations.size(0); ++i) At(shares, i) = At(rations, i) / animals;
  return shares;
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

  refl::GlobalDef().def("zoo.scale", Scale).def("zoo.share", Share);
}

}  // namespace zoo

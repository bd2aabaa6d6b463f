// Classes that each platform lays out in its own way.
#include <tvm/ffi/function.h>
#include <tvm/ffi/reflection/registry.h>

#include <mutex>

using namespace tvm::ffi;
namespace refl = tvm::ffi::reflection;

struct Sample : Object {
  long count = -1;           // 32 bits on Windows
  unsigned long mask = 7;    // likewise
  char letter = 'a';         // unsigned on aarch64 Linux
  wchar_t wide = L'b';       // 16 bits on Windows
  double ratio = 0.5;
  String name = "a name that is not short";
  static constexpr bool _type_mutable = true;
  TVM_FFI_DECLARE_OBJECT_INFO("portable.Sample", Sample, Object);
};

struct Guarded : Sample {
  std::mutex hidden;  // no two platforms agree on its size
  int64_t last = 9;
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("portable.Guarded", Guarded, Sample);
};

TVM_FFI_STATIC_INIT_BLOCK() {
  refl::ObjectDef<Sample>(refl::init(false))
      .def_rw("count", &Sample::count)
      .def_rw("mask", &Sample::mask)
      .def_rw("letter", &Sample::letter)
      .def_rw("wide", &Sample::wide)
      .def_rw("ratio", &Sample::ratio)
      .def_rw("name", &Sample::name)
      .def("total", [](const Sample* self) { return self->count + self->ratio; });
  refl::ObjectDef<Guarded>(refl::init(false)).def_rw("last", &Guarded::last);
  refl::GlobalDef()
      .def("portable.sample", [] { return ObjectRef(make_object<Sample>()); })
      .def("portable.guarded", [] { return ObjectRef(make_object<Guarded>()); });
}

int64_t Twice(int64_t number) { return 2 * number; }
TVM_FFI_DLL_EXPORT_TYPED_FUNC(twice, Twice);

// The layouts of the TVM FFI and DLPack ABIs that the accelerator uses, under short names.
#pragma once
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
  TAG_NONE = 0,
  TAG_INT = 1,
  TAG_BOOL = 2,
  TAG_FLOAT = 3,
  TAG_DTYPE = 5,
  TAG_DEVICE = 6,
  TAG_LENT_TENSOR = 7,
  TAG_SMALL_STR = 11,
  TAG_SMALL_BYTES = 12,
  TAG_FIRST_OBJECT = 64,
  TAG_STR = 65,
  TAG_BYTES = 66,
  TAG_ERROR = 67,
  TAG_FUNCTION = 68,
  TAG_SHAPE = 69,
  TAG_TENSOR = 70,
  TAG_ARRAY = 71,
  TAG_MAP = 72,
  TAG_OPAQUE = 74,
  TAG_LIST = 75,
  TAG_DICT = 76,
  TAG_BIG_INT = 78,
  TAG_FIRST_CLASS = 128,  // the types that libraries define have tags from here on
};
enum { SMALL_LENGTH = 7, DELETER_FREES_MEMORY = 2, DLPACK_READ_ONLY = 1, DLPACK_PADDED = 4 };
enum { DEVICE_CPU = 1, DEVICE_CUDA = 2, DEVICE_ROCM = 10, DEVICE_CUDA_MANAGED = 13 };

typedef struct Object {
  _Atomic uint64_t counts;  // strong references in the low half
  int32_t tag;
  uint32_t padding;
  void (*deleter)(struct Object*, int flags);
} Object;

// What follows an object's header.
#define BODY(type, object) ((type*)((object) + 1))

typedef struct {
  int32_t tag;
  uint32_t length;
  union {
    int64_t integer;
    double real;
    Object* object;
    void* pointer;
    char text[8];
  };
} Cell;

typedef struct {
  const char* data;
  size_t size;
} Span;

typedef int (*SafeCall)(void* self, const Cell* args, int32_t count, Cell* result);

static inline int invoke(Object* function, const Cell* args, int32_t count, Cell* result) {
  *result = (Cell){0};
  return (*BODY(SafeCall, function))(function, args, count, result);
}

typedef struct {
  char* data;
  int32_t device_type, device_index, ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
} Tensor;

typedef struct LegacyTensor {
  Tensor tensor;
  void* context;
  void (*deleter)(struct LegacyTensor*);
} LegacyTensor;

typedef struct ManagedTensor {
  uint32_t major, minor;
  void* context;
  void (*deleter)(struct ManagedTensor*);
  uint64_t flags;
  Tensor tensor;
} ManagedTensor;

typedef void (*SetError)(void* context, const char* kind, const char* message);
typedef int (*Allocator)(Tensor* prototype, ManagedTensor** out, void* context, SetError);

// A producer's table of C functions. All but `export` may be null.
typedef struct {
  uint32_t major, minor;
  void* older;
  Allocator allocate;
  int (*export)(void* array, ManagedTensor** out);
  int (*adopt)(ManagedTensor* tensor, void** array);
  int (*describe)(void* array, Tensor* out);
  int (*current_stream)(int device_type, int32_t device_index, void** out);
} Exchange;

/* TVM FFI's own header, and then our export macro in place of the one that it defines. */
#include_next <tvm/ffi/function.h>
#include "../../exports.h"

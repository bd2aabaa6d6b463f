cmake_minimum_required(VERSION 3.18)
project(zoo LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m tvm_ffi.config --cmakedir
  OUTPUT_VARIABLE tvm_ffi_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE
)
find_package(tvm_ffi CONFIG REQUIRED)

# No rpath is needed: the bindings load libtvm_ffi first.
add_library(zoo SHARED src/zoo.cc)
target_link_libraries(zoo PRIVATE tvm_ffi::shared)

# Installed bindings look for the library in the `lib` folder of their package.
install(TARGETS zoo LIBRARY DESTINATION zoo/lib RUNTIME DESTINATION zoo/lib)

cmake_minimum_required(VERSION 3.18)
project(layers LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m tvm_ffi.config --cmakedir
  OUTPUT_VARIABLE tvm_ffi_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE
)
find_package(tvm_ffi CONFIG REQUIRED)

# Where there is an nvcc, the same source gives the CUDA kernels too.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  set_source_files_properties(src/layers.cc PROPERTIES LANGUAGE CUDA)
endif()

add_library(layers SHARED src/layers.cc)
target_link_libraries(layers PRIVATE tvm_ffi::shared)
install(TARGETS layers LIBRARY DESTINATION layers/lib RUNTIME DESTINATION layers/lib)

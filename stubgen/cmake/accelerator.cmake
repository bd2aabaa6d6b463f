# Compiles the accelerator of this package's run time, and installs it into the package:
#   include(zoo/_stubgen/accelerator.cmake)
# From Python 3.12 on it uses the limited API, so that one abi3 wheel serves all later versions.
cmake_minimum_required(VERSION 3.26)
enable_language(C)

function(_stubgen_add_accelerator bundle)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
      "import sysconfig as s; print(s.get_config_var('Py_GIL_DISABLED') or 0, end='')"
    OUTPUT_VARIABLE free_threaded
  )
  set(api "")
  if(Python_VERSION VERSION_GREATER_EQUAL 3.12 AND NOT free_threaded)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
    set(api USE_SABI 3.12)
  endif()

  # The way from the folder that holds the top-level package down to the engine.
  set(top "${bundle}")
  while(EXISTS "${top}/__init__.py" AND NOT top STREQUAL CMAKE_SOURCE_DIR)
    cmake_path(GET top PARENT_PATH top)
  endwhile()
  file(RELATIVE_PATH destination "${top}" "${bundle}/ffi/engine")
  string(MAKE_C_IDENTIFIER "${destination}_accelerator" target)
  if(SKBUILD_PLATLIB_DIR)  # which `wheel.install-dir` puts above the prefix
    file(RELATIVE_PATH destination "${CMAKE_INSTALL_PREFIX}" "${SKBUILD_PLATLIB_DIR}/${destination}")
  endif()

  file(GLOB sources CONFIGURE_DEPENDS "${bundle}/ffi/engine/accelerator/*.c")
  Python_add_library(${target} MODULE ${api} WITH_SOABI ${sources})
  include(CheckIPOSupported)
  check_ipo_supported(RESULT optimise_across_files LANGUAGES C)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME _accelerator
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}.out"
    C_STANDARD 11
    C_VISIBILITY_PRESET hidden
    INTERPROCEDURAL_OPTIMIZATION ${optimise_across_files}
  )
  if(free_threaded)
    target_compile_definitions(${target} PRIVATE Py_GIL_DISABLED=1)  # Windows does not set it
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE /experimental:c11atomics)
  else()
    # The project's own warnings are not for this code.
    target_compile_options(${target} PRIVATE -O2 -w $<$<PLATFORM_ID:Linux>:-fno-plt>)
  endif()
  install(TARGETS ${target} LIBRARY DESTINATION "${destination}")
endfunction()

_stubgen_add_accelerator("${CMAKE_CURRENT_LIST_DIR}")

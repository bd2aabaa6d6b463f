# Compiles the accelerator of this package's run time, and installs it into the package:
#   include(zoo/_stubgen/accelerator.cmake)
# From Python 3.12 on it uses the limited API, so that one abi3 wheel serves all later versions.
enable_language(C)

function(_stubgen_add_accelerator bundle)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
      "import sysconfig as s; print(s.get_config_var('Py_GIL_DISABLED') or 0, end='')"
    OUTPUT_VARIABLE free_threaded
  )

  # The way from the folder that holds the top-level package down to the engine.
  set(top "${bundle}")
  while(EXISTS "${top}/__init__.py" AND NOT top STREQUAL CMAKE_SOURCE_DIR)
    get_filename_component(top "${top}" DIRECTORY)
  endwhile()
  file(RELATIVE_PATH destination "${top}" "${bundle}/ffi/engine")
  string(MAKE_C_IDENTIFIER "${destination}_accelerator" target)
  if(SKBUILD_PLATLIB_DIR)  # which `wheel.install-dir` puts above the prefix
    file(RELATIVE_PATH destination "${CMAKE_INSTALL_PREFIX}" "${SKBUILD_PLATLIB_DIR}/${destination}")
  endif()

  file(GLOB sources CONFIGURE_DEPENDS "${bundle}/ffi/engine/accelerator/*.c")
  if(Python_VERSION VERSION_LESS 3.12 OR free_threaded)
    Python_add_library(${target} MODULE WITH_SOABI ${sources})
  elseif(WIN32)  # by hand, since CMake knows the limited API only from 3.26 on
    add_library(${target} MODULE ${sources})
    target_include_directories(${target} PRIVATE ${Python_INCLUDE_DIRS})
    target_link_directories(${target} PRIVATE ${Python_LIBRARY_DIRS})
    target_link_libraries(${target} PRIVATE python3)
    target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030C0000)
    set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .pyd)
  else()
    Python_add_library(${target} MODULE ${sources})
    target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030C0000)
    set_target_properties(${target} PROPERTIES SUFFIX .abi3.so)
  endif()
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

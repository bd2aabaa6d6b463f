# stubgen_bindings(<target>... PACKAGE <folder> [CHECK])
#
# After the targets are built, refreshes the package's schema and bindings. With CHECK it only fails
# the build if they are stale. -DSTUBGEN_MODE=update, check or off decides for one build.
# Without that option, a build from an sdist, for another machine or without stubgen does neither.
include_guard(GLOBAL)
set(STUBGEN_MODE "" CACHE STRING "What to do with bindings after the build: update, check or off")

function(stubgen_bindings)
  cmake_parse_arguments(PARSE_ARGV 0 given CHECK PACKAGE "")
  set(targets ${given_UNPARSED_ARGUMENTS})
  if(NOT targets OR NOT given_PACKAGE)
    message(FATAL_ERROR "write stubgen_bindings(<target>... PACKAGE <folder> [CHECK])")
  endif()
  if(NOT STUBGEN_MODE MATCHES "^(|update|check|off)$")
    message(FATAL_ERROR "STUBGEN_MODE is '${STUBGEN_MODE}'; use update, check or off")
  endif()
  # With the types of its exports in it, a library can be compared with its bindings.
  foreach(target IN LISTS targets)
    get_target_property(aliased ${target} ALIASED_TARGET)
    get_target_property(is_imported ${target} IMPORTED)
    if(aliased)
      set(target ${aliased})
    endif()
    if(NOT is_imported)
      target_compile_definitions(${target} PRIVATE TVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1)
    endif()
  endforeach()
  get_filename_component(package "${given_PACKAGE}" ABSOLUTE)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  # mypy has a command named stubgen, and PyPI may have a package.
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import stubgen.commands.refresh"
    RESULT_VARIABLE lacks_stubgen OUTPUT_QUIET ERROR_QUIET
  )

  set(mode "${STUBGEN_MODE}")
  if(mode)  # CMake takes "off" for false too
    if(lacks_stubgen)
      message(FATAL_ERROR "STUBGEN_MODE=${mode} needs ffi-stubgen; install it for ${Python_EXECUTABLE}")
    endif()
  elseif(mode STREQUAL "off" OR lacks_stubgen OR CMAKE_CROSSCOMPILING OR EXISTS "${CMAKE_SOURCE_DIR}/PKG-INFO")
    set(mode off)
    message(STATUS "ffi-stubgen does not run in this build: ${given_PACKAGE} is used as it is")
  elseif(given_CHECK)
    set(mode check)
  else()
    set(mode update)
  endif()

  list(TRANSFORM targets REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE files)
  set(commands "")
  if(NOT mode STREQUAL "off")
    list(APPEND commands COMMAND "${Python_EXECUTABLE}" -P -m stubgen refresh "${package}" --lib ${files})
  endif()
  if(mode STREQUAL "check")
    list(APPEND commands --check)
  endif()
  if(NOT mode STREQUAL "update" AND SKBUILD_STATE STREQUAL "editable" AND EXISTS "${package}/lib")
    # Or the copy that an earlier build left there would be loaded in place of this one.
    foreach(target IN LISTS targets)
      set(copy "$<TARGET_FILE_PREFIX:${target}>$<TARGET_FILE_BASE_NAME:${target}>$<TARGET_FILE_SUFFIX:${target}>")
      list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:${target}>" "${package}/lib/${copy}")
    endforeach()
  endif()
  if(NOT commands)
    return()
  endif()
  list(GET targets 0 first)
  add_custom_target(${first}_bindings ALL ${commands}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  add_dependencies(${first}_bindings ${targets})
endfunction()

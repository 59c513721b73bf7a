# What can be known of the Metal back end without a Mac, and of subgroup widths without their GPUs.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR LOCKSTEP_SANITIZE) # sanitizers cannot follow the fibers
  return()
endif()

# A back end's own kernels may use what only it has, and Metal needs no emulated multiply-add.
function(lockstep_portable_variants result)
  get_property(variants GLOBAL PROPERTY LOCKSTEP_KERNEL_VARIANTS)
  list(FILTER variants EXCLUDE REGEX "^backends/|SOFT_FMA=1")
  set(${result} ${variants} PARENT_SCOPE)
endfunction()

lockstep_portable_variants(variants)
list(FILTER variants EXCLUDE REGEX "^\\.\\./tests/")
set(host_kernels "")
foreach(variant IN LISTS variants)
  string(MAKE_C_IDENTIFIER "${variant}" file)
  separate_arguments(words UNIX_COMMAND "${variant}")
  list(POP_FRONT words stem)
  cmake_path(GET stem FILENAME name)
  list(JOIN words " " definitions)
  configure_file(emulation/kernel.cc.in ${file}.cc @ONLY)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${file}.cc PROPERTIES COMPILE_DEFINITIONS "${words}")
  list(APPEND host_kernels ${CMAKE_CURRENT_BINARY_DIR}/${file}.cc)
endforeach()
add_library(lockstep_host_kernels OBJECT ${host_kernels})
set_target_properties(lockstep_host_kernels PROPERTIES CXX_STANDARD 14)
target_include_directories(lockstep_host_kernels PRIVATE emulation ${PROJECT_SOURCE_DIR}/tests
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/backends/metal ${PROJECT_BINARY_DIR}/generated)
target_compile_options(lockstep_host_kernels PRIVATE -O1 -ffp-contract=off -fwrapv -fno-strict-aliasing -Wno-attributes)

lockstep_test(emulation
  SOURCES emulation/emulated_device.cc emulation/fibers.cc kernels_test.cc surfaces_test.cc
  USES lockstep_host_kernels lockstep_parity lockstep_test_client nlohmann_json::nlohmann_json)

# At the end, when the tests have added their own kernels.
function(lockstep_test_address_spaces)
  lockstep_portable_variants(variants)
  add_test(NAME metal_address_spaces COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/address_spaces/check.sh
    ${LOCKSTEP_OPENCL_CLANG} ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated/kernels ${variants})
endfunction()
find_program(LOCKSTEP_OPENCL_CLANG clang++-19)
if(LOCKSTEP_OPENCL_CLANG)
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}/tests CALL lockstep_test_address_spaces)
else()
  message(STATUS "The check of Metal's types and address spaces: left out, since clang 19 was not found")
endif()

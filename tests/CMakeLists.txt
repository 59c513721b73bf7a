find_package(GTest REQUIRED)

# Nearly every test includes these headers, so they are parsed once. A program holds them, to get the tests' flags.
if(LOCKSTEP_UNITY)
  add_executable(precompiled_test_headers ${PROJECT_BINARY_DIR}/generated/precompiled.cc)
  target_link_libraries(precompiled_test_headers PRIVATE lockstep_settings GTest::gmock_main)
  get_target_property(standard_headers lockstep_precompiled PRECOMPILE_HEADERS)
  target_precompile_headers(precompiled_test_headers PRIVATE ${standard_headers} <gmock/gmock.h>)
  set_target_properties(precompiled_test_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

# lockstep_test(NAME SOURCES file... [USES library...]) builds NAME_test and registers it with CTest.
function(lockstep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_USES} lockstep GTest::gmock_main)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(LOCKSTEP_UNITY AND NOT arg_SOURCES MATCHES "\\.c(;|$)")
    target_precompile_headers(${name}_test REUSE_FROM precompiled_test_headers)
  endif()
  add_test(NAME ${name} COMMAND ${name}_test)
  # Without it, SYCL's CPU device takes minutes over one kernel.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CL_CONFIG_CPU_VECTORIZER_MODE=1)
  # GoogleTest succeeds when a missing device leaves it nothing to run. The end anchor keeps failures failing.
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n(.  SKIPPED [^\n]*\n)*$")
endfunction()

# Debian's Selenium serves only Debian's Python.
find_program(LOCKSTEP_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

# lockstep_command_test(NAME SCRIPT) registers a Python script, which may drive the command as users do.
function(lockstep_command_test name script)
  add_custom_target(${name}_test DEPENDS vmaf)
  add_test(NAME ${name} COMMAND ${LOCKSTEP_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "VMAF=$<TARGET_FILE:vmaf>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/reports")
endfunction()

lockstep_add_folders()

if(NOT LOCKSTEP_ONLY_METRICS)
  lockstep_command_test(conformance conformance.py)
endif()

add_executable(scoring_server scoring_server.cc)
target_link_libraries(scoring_server PRIVATE lockstep_options)
set_target_properties(scoring_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

find_package(benchmark REQUIRED)
add_executable(speed speed.cc)
target_link_libraries(speed PRIVATE lockstep_parity benchmark::benchmark)
set_target_properties(speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

if(TARGET lockstep_vulkan_client)
  add_executable(import_speed import_speed.cc)
  target_link_libraries(import_speed PRIVATE lockstep_parity lockstep_vulkan_client)
  set_target_properties(import_speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()

add_executable(self_check self_check.cc)
target_link_libraries(self_check PRIVATE lockstep)
set_target_properties(self_check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

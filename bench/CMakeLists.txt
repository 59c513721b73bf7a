find_package(benchmark REQUIRED)
add_executable(speed speed.cc)
target_link_libraries(speed PRIVATE lockstep_parity benchmark::benchmark)
set_target_properties(speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

lockstep_test(cli SOURCES command.cc command_test.cc help_test.cc log_test.cc presets_test.cc USES nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE LOCKSTEP_COMMAND_FOLDER="$<TARGET_FILE_DIR:vmaf>")
add_dependencies(cli_test vmaf)

# docs/metrics.md is this program's output: the target metrics_page writes it, and the test compares it.
add_executable(metrics_page_writer metrics_page.cc)
target_link_libraries(metrics_page_writer PRIVATE lockstep)
set_target_properties(metrics_page_writer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(page ${PROJECT_SOURCE_DIR}/docs/metrics.md)
add_test(NAME metrics_page COMMAND sh -c
  [["$0" | diff -u "$1" - || { echo "Stale: run cmake --build build --target metrics_page"; exit 1; }]]
  $<TARGET_FILE:metrics_page_writer> ${page})
if(LOCKSTEP_ONLY_METRICS)
  set_tests_properties(metrics_page PROPERTIES DISABLED ON)
else()
  add_custom_target(metrics_page COMMAND metrics_page_writer > ${page} VERBATIM)
endif()

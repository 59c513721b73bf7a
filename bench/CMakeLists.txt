find_package(benchmark REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(speed speed.cc)
target_link_libraries(speed PRIVATE lockstep_parity benchmark::benchmark)

if(TARGET lockstep_vulkan_client)
  add_executable(import_speed import_speed.cc)
  target_link_libraries(import_speed PRIVATE lockstep_parity lockstep_vulkan_client)
endif()

add_executable(self_check self_check.cc)
target_link_libraries(self_check PRIVATE lockstep)

find_package(PkgConfig QUIET)
if(TARGET lockstep_decoder)
  pkg_check_modules(SWSCALE REQUIRED QUIET IMPORTED_TARGET libswscale libavutil)
  add_executable(scaler scaler.cc)
  target_link_libraries(scaler PRIVATE lockstep_parity benchmark::benchmark PkgConfig::SWSCALE)
endif()

# Programs that were compiled against libvmaf depend on abi.txt. Lines may be added to it, but none may change.
add_executable(abi_test layouts.c)
set_target_properties(abi_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(abi_test PRIVATE -Wall -Wextra -pedantic-errors)
target_link_libraries(abi_test PRIVATE lockstep_shared)
add_test(NAME abi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
  $<TARGET_FILE:lockstep_shared> ${CMAKE_READELF} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:abi_test>)

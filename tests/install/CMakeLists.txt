# check.sh builds the examples against an installed copy. This target only tells clang-tidy how to read them.
add_library(examples OBJECT EXCLUDE_FROM_ALL ../../examples/score.c ../../examples/score.cc)
target_link_libraries(examples PRIVATE lockstep)

# A sanitized or cross-compiled library does not link into a plain program of this machine.
if(NOT LOCKSTEP_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_target(install_test)
  add_dependencies(install_test vmaf lockstep_shared)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(install PROPERTIES
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
  if(TARGET lockstep_decoder AND EXISTS /etc/debian_version)
    add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(packages PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT CPACK=${CMAKE_CPACK_COMMAND})
  endif()
endif()

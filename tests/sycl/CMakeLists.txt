if(NOT "sycl" IN_LIST LOCKSTEP_BACKENDS)
  lockstep_test(sycl SOURCES absent.c)
  return()
endif()

# It has libva's file name, so whoever opens libva after it has been loaded gets it instead.
add_library(va_standin SHARED va_standin.cc)
target_include_directories(va_standin SYSTEM PUBLIC ${LOCKSTEP_VA_INCLUDE})
target_link_libraries(va_standin PRIVATE lockstep_settings)
set_target_properties(va_standin PROPERTIES OUTPUT_NAME va SOVERSION 2 CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/va_standin)

lockstep_test(sycl SOURCES sycl_test.cc USES va_standin lockstep_test_client)

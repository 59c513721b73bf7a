cmake_path(GET LOCKSTEP_ICPX PARENT_PATH toolchain)
cmake_path(GET toolchain PARENT_PATH toolchain)
set(runtime ${toolchain}/lib)

lockstep_component(sycl SOURCES
  frame_buffer.cc plugin_loader.cc profile.cc sycl_backend.cc sycl_device.cc sycl_lane.cc
  va_importer.cc va_library.cc)
lockstep_kernel(lockstep_sycl untile VARIANTS "WIDE=0" "WIDE=1")
target_include_directories(lockstep_sycl SYSTEM PRIVATE ${LOCKSTEP_VA_INCLUDE})

# The plug-in has no device code, so -fsycl would only parse it twice.
set(plugin ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/liblockstep_sycl.so)
set(loader ${PROJECT_SOURCE_DIR}/src/core/os/posix/shared_library.cc)
add_custom_command(OUTPUT ${plugin} DEPENDS plugin.cc plugin.h ${loader} VERBATIM COMMAND_EXPAND_LISTS
  COMMAND ${LOCKSTEP_ICPX} -std=c++20 -O2 -fPIC -shared -fvisibility=hidden -fvisibility-inlines-hidden
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>
    -DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING -DSYCL2020_DISABLE_DEPRECATION_WARNINGS
    -I${PROJECT_SOURCE_DIR}/src -isystem ${toolchain}/include -idirafter ${LOCKSTEP_LEVEL_ZERO_INCLUDE}
    ${CMAKE_CURRENT_SOURCE_DIR}/plugin.cc ${loader} -L${runtime} -lsycl -l${CMAKE_DL_LIBS}
    -Wl,-rpath,${runtime} -o ${plugin})
# This target is never built. It tells clang-tidy and editors how to read the file.
add_library(lockstep_sycl_plugin_source OBJECT EXCLUDE_FROM_ALL plugin.cc)
target_include_directories(lockstep_sycl_plugin_source PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(lockstep_sycl_plugin_source SYSTEM PRIVATE ${toolchain}/include)
target_compile_options(lockstep_sycl_plugin_source PRIVATE -idirafter${LOCKSTEP_LEVEL_ZERO_INCLUDE})
target_compile_definitions(lockstep_sycl_plugin_source PRIVATE
  SYCL_DISABLE_FSYCL_SYCLHPP_WARNING SYCL2020_DISABLE_DEPRECATION_WARNINGS)
add_custom_target(lockstep_sycl_plugin DEPENDS ${plugin})
add_dependencies(lockstep_sycl lockstep_sycl_plugin)
set_property(GLOBAL APPEND PROPERTY LOCKSTEP_PLUGINS ${plugin})

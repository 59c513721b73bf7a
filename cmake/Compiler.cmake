# Language level, flags and third-party libraries: what every target is built with.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The SIMD code is unrolled by hand, and -O3 makes it larger but no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# With a precompiled header and no optimisation, g++ 12 cannot compile the prefetches in Highway's targets.
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(hwy 1.2 REQUIRED)
if(LOCKSTEP_THIS_MACHINE)
  include(ThisMachine)
endif()

add_library(lockstep_settings INTERFACE)
target_include_directories(lockstep_settings INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
# Scores are defined with every operation rounded on its own.
target_compile_options(lockstep_settings INTERFACE
  -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
target_link_libraries(lockstep_settings INTERFACE Threads::Threads lockstep_fmt ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  # With any other tuning, clang splits VNNI's multiply-add in two, and VIF takes 15% longer.
  target_compile_options(lockstep_settings INTERFACE -mtune=znver4)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  # Scheduling before registers are allocated makes the unrolled filters spill. On x86 it is off already.
  target_compile_options(lockstep_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-schedule-insns>)
endif()
if(WIN32)
  # With Microsoft's own pow and exp, scores would differ from those of Linux. scripts/build-libraries makes this.
  find_library(LOCKSTEP_MATH_LIBRARY libmusl_math.a REQUIRED)
  target_link_libraries(lockstep_settings INTERFACE ${LOCKSTEP_MATH_LIBRARY})
endif()

if(LOCKSTEP_SANITIZE)
  add_compile_options(-fsanitize=${LOCKSTEP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZE})
endif()

add_library(lockstep_fmt STATIC src/core/fmt_library.cc)
target_include_directories(lockstep_fmt SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
set_property(GLOBAL APPEND PROPERTY LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_fmt>)

# Highway compiles only the targets of simd::Target.
set(LOCKSTEP_SKIP_SIMD "" CACHE STRING "Further Highway targets to leave out, such as HWY_SSE4|HWY_AVX3")
set(unused_targets HWY_SSE2 HWY_SSSE3 HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_NEON HWY_NEON_BF16 HWY_SVE HWY_SVE2
  HWY_SVE_256 HWY_SVE2_128 ${LOCKSTEP_SKIP_SIMD} ${lesser_simd_targets})
if(hwy_VERSION VERSION_GREATER_EQUAL 1.3)
  list(APPEND unused_targets HWY_AVX10_2)
endif()
list(JOIN unused_targets "|" unused_targets)
add_library(lockstep_highway INTERFACE)
target_link_libraries(lockstep_highway INTERFACE hwy::hwy)
target_compile_definitions(lockstep_highway INTERFACE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(${unused_targets})")

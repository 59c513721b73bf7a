cmake_minimum_required(VERSION 3.25)
project(lockstep VERSION 0.1.0 DESCRIPTION "VMAF and related video-quality metrics" LANGUAGES C CXX)

option(LOCKSTEP_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(LOCKSTEP_VULKAN "Build the Vulkan back end if glslc and the headers are found" ON)
option(LOCKSTEP_HIP "Build the HIP back end if its headers and a recent clang are found" ON)
option(LOCKSTEP_METAL "Build the Metal back end if Xcode and metal-cpp are found" ${APPLE})
option(LOCKSTEP_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)
set(LOCKSTEP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(LOCKSTEP_ONLY_METRICS "" CACHE STRING "Folders of src/metrics to build, for quick builds; empty is all")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compiler)
include(Components)
include(Kernels)

add_subdirectory(src)

if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

# How kernels are compiled for HIP.
set(LOCKSTEP_HIP_ARCHITECTURES "gfx90a;gfx1030;gfx1100" CACHE STRING "AMD GPUs that get machine code")
set(LOCKSTEP_HIP_ON_NVIDIA "" CACHE PATH "A CUDA 12 toolkit: HIP then runs on NVIDIA's GPUs instead, for testing")

function(lockstep_validate_hip_compiler result compiler)
  execute_process(COMMAND ${compiler} --print-targets OUTPUT_VARIABLE targets ERROR_QUIET)
  execute_process(COMMAND ${compiler} -dumpversion OUTPUT_VARIABLE version ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT targets MATCHES amdgcn OR version VERSION_LESS 17)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(LOCKSTEP_HIP AND NOT CMAKE_CROSSCOMPILING)
  find_path(LOCKSTEP_HIP_INCLUDE hip/hip_runtime_api.h
    HINTS ENV ROCM_PATH /opt/lockstep/hip /opt/rocm PATH_SUFFIXES include)
  find_program(LOCKSTEP_HIP_CLANG NAMES amdclang++ clang++-19 clang++ HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES bin
    VALIDATOR lockstep_validate_hip_compiler)
endif()
if(LOCKSTEP_HIP AND LOCKSTEP_HIP_INCLUDE AND LOCKSTEP_HIP_ON_NVIDIA)
  list(APPEND LOCKSTEP_BACKENDS hip)
  message(STATUS "HIP back end: for NVIDIA's GPUs, through ${LOCKSTEP_HIP_ON_NVIDIA}")
elseif(LOCKSTEP_HIP AND LOCKSTEP_HIP_INCLUDE AND LOCKSTEP_HIP_CLANG)
  list(APPEND LOCKSTEP_BACKENDS hip)
  message(STATUS "HIP back end: ${LOCKSTEP_HIP_CLANG}, for ${LOCKSTEP_HIP_ARCHITECTURES}")
elseif(LOCKSTEP_HIP)
  message(STATUS "HIP back end: left out, since HIP's headers or clang (17 or later) were not found")
endif()

function(lockstep_compile_hip entry image definitions)
  if(LOCKSTEP_HIP_ON_NVIDIA)
    lockstep_run_nvcc(${LOCKSTEP_HIP_ON_NVIDIA}/bin/nvcc ${entry} ${image} ${definitions}
      -I${CMAKE_CURRENT_FUNCTION_LIST_DIR} -isystem=${LOCKSTEP_HIP_INCLUDE} -D__HIP_PLATFORM_NVIDIA__)
    return()
  endif()
  list(TRANSFORM LOCKSTEP_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE targets)
  # The prelude needs neither HIP's device headers nor its libraries. ROCm 5 to 7 all load version 4.
  add_custom_command(OUTPUT ${image} DEPENDS ${entry} DEPFILE ${image}.d VERBATIM
    COMMAND ${LOCKSTEP_HIP_CLANG} -x hip -std=c++20 -O3 --offload-device-only -nogpuinc -nogpulib -mcode-object-version=4
      -ffp-contract=off $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror> ${targets} ${definitions}
      -I${CMAKE_CURRENT_FUNCTION_LIST_DIR} -I${PROJECT_SOURCE_DIR}/src -MD -MF ${image}.d -c ${entry} -o ${image}
    COMMAND_EXPAND_LISTS)
endfunction()

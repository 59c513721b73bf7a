# How kernels are compiled for HIP.
set(LOCKSTEP_HIP_ON_NVIDIA "" CACHE PATH "A CUDA 12 toolkit: HIP then runs on NVIDIA's GPUs instead, for testing")

function(lockstep_validate_hip_compiler result compiler)
  execute_process(COMMAND ${compiler} --print-targets OUTPUT_VARIABLE targets ERROR_QUIET)
  execute_process(COMMAND ${compiler} -dumpversion OUTPUT_VARIABLE version ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT targets MATCHES amdgcn OR version VERSION_LESS 17)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Each GPU is named, since generic targets such as gfx11-generic need code object version 6, which clang 19
# calls unfinished and older runtimes cannot load. An older clang leaves out the GPUs that it does not know.
function(lockstep_default_hip_architectures result)
  set(wanted
    gfx90a gfx942 # MI200 and MI300
    gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 # RDNA2
    gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 # RDNA3 and 3.5
    gfx1200 gfx1201) # RDNA4
  execute_process(COMMAND ${LOCKSTEP_HIP_CLANG} --target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus
    OUTPUT_VARIABLE printed ERROR_VARIABLE printed)
  string(REGEX MATCHALL "gfx[0-9a-f]+" known "${printed}")
  list(JOIN known "|" known)
  list(FILTER wanted INCLUDE REGEX "^(${known})$")
  if(NOT wanted)
    message(FATAL_ERROR "${LOCKSTEP_HIP_CLANG} lists no AMD GPU; add -DLOCKSTEP_HIP_ARCHITECTURES=gfx1100 or the like")
  endif()
  set(${result} ${wanted} PARENT_SCOPE)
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
  if(LOCKSTEP_THIS_MACHINE)
    set(LOCKSTEP_HIP_ARCHITECTURES ${amd_architectures})
  elseif(NOT LOCKSTEP_HIP_ARCHITECTURES)
    lockstep_default_hip_architectures(hip_architectures)
    set(LOCKSTEP_HIP_ARCHITECTURES "${hip_architectures}" CACHE STRING "AMD GPUs that get machine code" FORCE)
  endif()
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

# How kernels are compiled for CUDA. The driver is opened at run time, so only nvcc and cuda.h are needed, and Linux's
# serve a build for Windows too.
set(LOCKSTEP_CUDA_ARCHITECTURES "75;80;90" CACHE STRING "Compute capabilities that get machine code")
# Turing's PTX lacks the newer matrix instructions, and VIF would spill where a later GPU compiled it.
set(LOCKSTEP_CUDA_PTX "80" CACHE STRING "Compute capability of the PTX that the driver compiles for other GPUs")

if(LOCKSTEP_CUDA)
  find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(LOCKSTEP_CUDA AND CUDAToolkit_NVCC_EXECUTABLE)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --version OUTPUT_VARIABLE CUDAToolkit_VERSION)
  string(REGEX REPLACE ".*, V([0-9.]+).*" "\\1" CUDAToolkit_VERSION "${CUDAToolkit_VERSION}")
  file(REAL_PATH ${CUDAToolkit_NVCC_EXECUTABLE} toolkit)
  cmake_path(SET toolkit NORMALIZE ${toolkit}/../..)
  file(GLOB target_folders ${toolkit}/targets/*)
  find_path(LOCKSTEP_CUDA_INCLUDE cuda.h HINTS ${target_folders} ${toolkit} PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH)
endif()
if(LOCKSTEP_CUDA AND LOCKSTEP_CUDA_INCLUDE AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12)
  list(APPEND LOCKSTEP_BACKENDS cuda)
  list(APPEND LOCKSTEP_MATRIX_BACKENDS cuda)
  message(STATUS "CUDA back end: toolkit ${CUDAToolkit_VERSION}")
  if(LOCKSTEP_THIS_MACHINE)
    # A GPU that is newer than the toolkit keeps the usual settings, and runs their PTX.
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
    set(usable "")
    foreach(architecture IN LISTS nvidia_architectures)
      if(known MATCHES "sm_${architecture}\n")
        list(APPEND usable ${architecture})
      endif()
    endforeach()
    if(usable STREQUAL nvidia_architectures)
      set(LOCKSTEP_CUDA_ARCHITECTURES ${usable})
      set(LOCKSTEP_CUDA_PTX "")
    endif()
  endif()
elseif(LOCKSTEP_CUDA)
  message(STATUS "CUDA back end: left out, since no CUDA toolkit (12 or later) was found")
endif()

# Further arguments are for nvcc, and name the folder of a prelude.
function(lockstep_run_nvcc nvcc entry image)
  set(targets "")
  foreach(architecture IN LISTS LOCKSTEP_CUDA_ARCHITECTURES)
    list(APPEND targets -gencode=arch=compute_${architecture},code=sm_${architecture})
  endforeach()
  if(LOCKSTEP_CUDA_PTX)
    list(APPEND targets -gencode=arch=compute_${LOCKSTEP_CUDA_PTX},code=compute_${LOCKSTEP_CUDA_PTX})
  endif()
  # Diagnostic 177 is for unused constants, and variants share their text.
  add_custom_command(OUTPUT ${image} DEPENDS ${entry} DEPFILE ${image}.d VERBATIM
    COMMAND ${nvcc} -x cu -std=c++20 -fatbin -Xfatbin=-compress-all --fmad=false
      -diag-suppress=177 $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror=all-warnings> ${targets} ${ARGN}
      -I${PROJECT_SOURCE_DIR}/src -MD -MF ${image}.d ${entry} -o ${image}
    COMMAND_EXPAND_LISTS)
endfunction()

function(lockstep_compile_cuda entry image definitions)
  lockstep_run_nvcc(${CUDAToolkit_NVCC_EXECUTABLE} ${entry} ${image} ${definitions} -I${CMAKE_CURRENT_FUNCTION_LIST_DIR})
endfunction()

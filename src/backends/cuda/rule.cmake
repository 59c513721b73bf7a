# How kernels are compiled for CUDA.
set(LOCKSTEP_CUDA_ARCHITECTURES "80;90" CACHE STRING "Compute capabilities that get machine code")
set(LOCKSTEP_CUDA_PTX "75" CACHE STRING "Compute capability of the PTX that the driver compiles for other GPUs")

if(LOCKSTEP_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(LOCKSTEP_CUDA AND CUDAToolkit_FOUND)
  list(APPEND LOCKSTEP_BACKENDS cuda)
  list(APPEND LOCKSTEP_MATRIX_BACKENDS cuda)
  message(STATUS "CUDA back end: toolkit ${CUDAToolkit_VERSION}")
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

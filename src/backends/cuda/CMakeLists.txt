lockstep_component(cuda SOURCES cuda_backend.cc cuda_context.cc cuda_requirements.cc shared_context.cc)
target_include_directories(lockstep_cuda SYSTEM PRIVATE ${LOCKSTEP_CUDA_INCLUDE})

# These definitions let the library tell, when it opens a device, whether the kernels can run on it.
list(JOIN LOCKSTEP_CUDA_ARCHITECTURES "," architectures)
set(ptx "")
if(LOCKSTEP_CUDA_PTX)
  set(ptx ${LOCKSTEP_CUDA_PTX})
endif()
target_compile_definitions(lockstep_cuda PRIVATE LOCKSTEP_CUDA_ARCHITECTURES="${architectures}" LOCKSTEP_CUDA_PTX="${ptx}")

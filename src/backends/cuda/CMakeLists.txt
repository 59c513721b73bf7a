lockstep_component(cuda SOURCES cuda_backend.cc cuda_context.cc)
target_include_directories(lockstep_cuda SYSTEM PRIVATE ${LOCKSTEP_CUDA_INCLUDE})

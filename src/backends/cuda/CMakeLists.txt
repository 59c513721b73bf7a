lockstep_component(cuda SOURCES cuda_backend.cc cuda_context.cc cuda_device.cc cuda_lane.cc)
target_include_directories(lockstep_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

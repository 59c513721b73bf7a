lockstep_component(hip SOURCES hip_backend.cc hip_context.cc)
target_include_directories(lockstep_hip SYSTEM PRIVATE ${LOCKSTEP_HIP_INCLUDE})
# Without the template overloads, a function's name has one type.
target_compile_definitions(lockstep_hip PRIVATE __HIP_DISABLE_CPP_FUNCTIONS__)
list(JOIN LOCKSTEP_HIP_ARCHITECTURES " " architectures)
set_source_files_properties(hip_context.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HIP_TARGETS="${architectures}")

if(LOCKSTEP_HIP_ON_NVIDIA)
  # HIP's functions are then inline calls of CUDA's runtime and driver, which must be linked.
  set(toolkit ${LOCKSTEP_HIP_ON_NVIDIA} ${LOCKSTEP_HIP_ON_NVIDIA}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
  find_path(LOCKSTEP_HIP_CUDA_INCLUDE cuda_runtime_api.h PATHS ${toolkit} PATH_SUFFIXES include NO_DEFAULT_PATH REQUIRED)
  find_library(LOCKSTEP_HIP_CUDA_RUNTIME cudart_static PATHS ${toolkit} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH REQUIRED)
  target_include_directories(lockstep_hip SYSTEM PRIVATE ${LOCKSTEP_HIP_CUDA_INCLUDE})
  target_compile_definitions(lockstep_hip PRIVATE __HIP_PLATFORM_NVIDIA__)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(lockstep_settings INTERFACE ${LOCKSTEP_HIP_CUDA_RUNTIME} ${CUDA_cuda_driver_LIBRARY} rt)
else()
  target_compile_definitions(lockstep_hip PRIVATE __HIP_PLATFORM_AMD__)
endif()

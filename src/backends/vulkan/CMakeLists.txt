lockstep_component(vulkan SOURCES
  vulkan_api.cc vulkan_backend.cc vulkan_buffer.cc vulkan_device.cc vulkan_lane.cc)
target_include_directories(lockstep_vulkan SYSTEM PRIVATE ${LOCKSTEP_VULKAN_INCLUDE})

lockstep_component(vulkan SOURCES
  image_loans.cc image_planes.cc image_reader.cc matrix_units.cc rounding_mode.cc vulkan_api.cc vulkan_backend.cc
  vulkan_buffer.cc vulkan_commands.cc vulkan_device.cc vulkan_import.cc vulkan_lane.cc)
target_include_directories(lockstep_vulkan SYSTEM PRIVATE ${LOCKSTEP_VULKAN_INCLUDE})

set(LOCKSTEP_BACKENDS vulkan) # in this folder alone: the kernel reads a Vulkan image
lockstep_kernel(lockstep_vulkan sample_image VARIANTS "WIDE=0" "WIDE=1")

find_library(LOCKSTEP_VULKAN_LOADER vulkan)
if(NOT "vulkan" IN_LIST LOCKSTEP_BACKENDS OR NOT LOCKSTEP_VULKAN_LOADER)
  return()
endif()

add_library(lockstep_vulkan_client STATIC client_device.cc client_frame.cc)
target_include_directories(lockstep_vulkan_client PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(lockstep_vulkan_client SYSTEM PUBLIC ${LOCKSTEP_VULKAN_INCLUDE})
target_link_libraries(lockstep_vulkan_client PUBLIC lockstep ${LOCKSTEP_VULKAN_LOADER})

lockstep_test(vulkan SOURCES import_test.cc
  USES lockstep_vulkan_client lockstep_parity lockstep_test_client nlohmann_json::nlohmann_json)
lockstep_test(vulkan_drivers SOURCES driver_test.cc USES lockstep_vulkan_client lockstep_test_support)

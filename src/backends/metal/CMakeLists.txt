lockstep_component(metal SOURCES metal_api.cc metal_backend.cc metal_device.cc metal_lane.cc metal_surface.cc)
target_include_directories(lockstep_metal SYSTEM PRIVATE ${LOCKSTEP_METAL_CPP})
target_link_libraries(lockstep_settings INTERFACE ${LOCKSTEP_FRAMEWORKS})

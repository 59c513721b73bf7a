lockstep_component(gpu SOURCES device.cc driver_library.cc program.cc transfer.cc)

lockstep_component(gpu SOURCES device.cc program.cc)

add_library(lockstep_parity STATIC fixtures.cc gate.cc outcome.cc read_clip.cc rgb_gate.cc scaler_gate.cc sweep.cc)
target_link_libraries(lockstep_parity PUBLIC lockstep PRIVATE lockstep_video)

add_library(lockstep_parity STATIC fixtures.cc gate.cc outcome.cc sweep.cc)
target_link_libraries(lockstep_parity PUBLIC lockstep)

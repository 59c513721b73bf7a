add_library(lockstep_frontend STATIC
  command_line.cc devices.cc flags.cc presets.cc rendition_paths.cc requests.cc score_log.cc)
target_link_libraries(lockstep_frontend PUBLIC lockstep_chunk lockstep_results)

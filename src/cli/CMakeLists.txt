add_executable(vmaf
  colour_flags.cc command_line.cc console.cc devices.cc flags.cc help.cc log_file.cc main.cc presets.cc rendition_paths.cc
  requests.cc score_command.cc)
target_link_libraries(vmaf PRIVATE lockstep_job lockstep_parity lockstep)
target_sources(vmaf PRIVATE chunk_commands.cc live_run.cc outputs.cc report_flags.cc)
target_link_libraries(vmaf PRIVATE lockstep_chunk lockstep_results)

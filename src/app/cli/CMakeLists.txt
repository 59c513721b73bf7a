add_executable(vmaf
  chunk_commands.cc console.cc help.cc live_run.cc main.cc outputs.cc progress.cc score_command.cc signals.cc)
target_link_libraries(vmaf PRIVATE lockstep_options lockstep_parity)

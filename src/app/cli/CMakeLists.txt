add_executable(vmaf chunk_commands.cc console.cc help.cc live_run.cc main.cc map_folder.cc outputs.cc
  parity_command.cc progress.cc score_command.cc search_command.cc)
target_link_libraries(vmaf PRIVATE lockstep_options lockstep_parity nlohmann_json::nlohmann_json)
if(TARGET lockstep_decoder)
  add_dependencies(vmaf lockstep_decoder)
endif()
if(WIN32)
  target_sources(vmaf PRIVATE ${PROJECT_SOURCE_DIR}/src/core/os/windows/program.rc)
endif()

add_library(lockstep_options STATIC
  command_line.cc devices.cc flag_parser.cc flag_values.cc flags.cc log_file.cc parity_flags.cc presets.cc
  rendition_paths.cc requests.cc score_log.cc search_flags.cc subcommands.cc)
target_link_libraries(lockstep_options PUBLIC lockstep_search)

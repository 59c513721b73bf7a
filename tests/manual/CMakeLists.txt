lockstep_command_test(manual_links links_test.py)
if(TARGET lockstep_decoder AND NOT LOCKSTEP_ONLY_METRICS)
  lockstep_command_test(manual_commands commands_test.py)
endif()

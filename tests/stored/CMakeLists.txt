if(NOT LOCKSTEP_ONLY_METRICS)
  lockstep_command_test(stored_chunks chunks_test.py)
endif()

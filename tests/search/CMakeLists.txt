lockstep_test(search SOURCES bracket_test.cc cache_test.cc hull_test.cc samples_test.cc words_test.cc USES lockstep_search)
foreach(name compare encoders ladder search)
  lockstep_command_test(search_${name}_command ${name}_test.py)
endforeach()

if(NOT LOCKSTEP_ONLY_METRICS)
  lockstep_test(heat_maps SOURCES costs_test.cc maps_test.cc USES lockstep_test_support)
endif()

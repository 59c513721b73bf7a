if(TARGET lockstep_ciede)
  lockstep_test(colour SOURCES colour_test.cc USES lockstep_test_support)
endif()

if(TARGET lockstep_ciede AND TARGET lockstep_ssimulacra2)
  lockstep_test(colour SOURCES colour_test.cc USES lockstep_test_support)
endif()

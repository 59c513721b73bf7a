lockstep_test(repack SOURCES repack_test.cc USES lockstep_test_support)

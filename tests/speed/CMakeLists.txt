lockstep_test(speed SOURCES speed_test.cc USES lockstep_parity lockstep_test_support)

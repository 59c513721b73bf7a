lockstep_test(motion SOURCES motion_test.cc USES lockstep_parity lockstep_test_support)

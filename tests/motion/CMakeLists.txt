lockstep_test(motion SOURCES motion_test.cc USES lockstep_test_support)

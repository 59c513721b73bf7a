lockstep_test(engine SOURCES plan_test.cc sample_range_test.cc scorer_test.cc USES lockstep_parity lockstep_test_support)

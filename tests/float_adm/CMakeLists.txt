lockstep_test(float_adm SOURCES float_adm_test.cc USES lockstep_test_support)

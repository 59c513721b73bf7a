lockstep_test(cambi SOURCES cambi_test.cc USES lockstep_parity lockstep_test_support)

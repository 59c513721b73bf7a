lockstep_test(adm SOURCES adm_test.cc split_simd.cc split_test.cc USES lockstep_parity lockstep_test_support)
lockstep_kernel(adm_test adm_split_probe)

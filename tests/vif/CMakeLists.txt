lockstep_test(vif SOURCES cpu_values_test.cc gpu_values_test.cc hard_values.cc scores_test.cc
  USES lockstep_parity lockstep_test_support)
lockstep_kernel(vif_test vif_probe)

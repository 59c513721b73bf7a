lockstep_metric(float_vif METRICS float_vif
  SOURCES float_vif.cc float_vif_cpu.cc float_vif_gpu.cc float_vif_plain.cc weights.cc)
lockstep_kernel(lockstep_float_vif float_vif VARIANTS RADIUS=0 RADIUS=1 RADIUS=2 RADIUS=4 RADIUS=8)
lockstep_kernel(lockstep_float_vif float_vif_prescale)

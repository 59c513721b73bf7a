lockstep_metric(float_motion METRICS float_motion SOURCES
  float_motion.cc float_motion_cpu.cc float_motion_gpu.cc float_motion_plain.cc)
lockstep_kernel(lockstep_float_motion float_motion VARIANTS "WIDE=0" "WIDE=1")
lockstep_kernel(lockstep_float_motion float_motion_halved)

lockstep_metric(speed METRICS speed_chroma speed_temporal
  SOURCES distance.cc model.cc speed.cc speed_cpu.cc speed_gpu.cc speed_plain.cc)
lockstep_kernel(lockstep_speed speed_shrink)
lockstep_kernel(lockstep_speed speed_residual)
lockstep_kernel(lockstep_speed speed_windows)
lockstep_kernel(lockstep_speed speed_blocks)

lockstep_metric(ciede METRICS ciede SOURCES ciede.cc ciede_cpu.cc ciede_gpu.cc ciede_plain.cc)
lockstep_kernel(lockstep_ciede ciede)

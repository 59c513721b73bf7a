lockstep_metric(float_moment METRICS float_moment SOURCES float_moment.cc float_moment_cpu.cc float_moment_plain.cc)
lockstep_kernel(lockstep_float_moment float_moment VARIANTS "WIDE=0" "WIDE=1")

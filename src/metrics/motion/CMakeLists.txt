lockstep_metric(motion METRICS motion motion_v2 SOURCES motion.cc motion_cpu.cc motion_gpu.cc motion_plain.cc)
lockstep_kernel(lockstep_motion motion VARIANTS "WIDE=0" "WIDE=1")

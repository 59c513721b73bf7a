lockstep_component(scale SOURCES scaling.cc scaling_cpu.cc scaling_gpu.cc scaling_plain.cc taps.cc USES lockstep_highway)
lockstep_kernel(lockstep_scale scale_plane)

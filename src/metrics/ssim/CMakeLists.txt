lockstep_metric(ssim METRICS float_ms_ssim float_ssim ssim SOURCES
  float_ssim.cc float_ssim_cpu.cc float_ssim_gpu.cc float_ssim_plain.cc ssim.cc ssim_cpu.cc ssim_plain.cc)
lockstep_kernel(lockstep_ssim float_ssim)
lockstep_kernel(lockstep_ssim float_ssim_box)
lockstep_kernel(lockstep_ssim ssim)

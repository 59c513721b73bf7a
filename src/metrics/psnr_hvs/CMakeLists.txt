lockstep_metric(psnr_hvs METRICS psnr_hvs SOURCES psnr_hvs.cc psnr_hvs_cpu.cc psnr_hvs_plain.cc)
lockstep_kernel(lockstep_psnr_hvs psnr_hvs VARIANTS "WIDE=0" "WIDE=1")

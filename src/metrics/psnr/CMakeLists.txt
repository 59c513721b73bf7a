lockstep_metric(psnr METRICS psnr float_psnr SOURCES psnr.cc psnr_cpu.cc psnr_plain.cc)
lockstep_kernel(lockstep_psnr psnr VARIANTS "WIDE=0" "WIDE=1")

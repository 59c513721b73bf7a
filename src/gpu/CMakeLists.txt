lockstep_component(gpu SOURCES device.cc driver_library.cc fma_probe.cc matrix_probe.cc
  program.cc range_check.cc repack.cc transfer.cc)
lockstep_kernel(lockstep_gpu find_excess)
lockstep_kernel(lockstep_gpu fma_probe VARIANTS "SOFT_FMA=0" "SOFT_FMA=1")
lockstep_kernel(lockstep_gpu matrix_probe VARIANTS "MATRIX=1")
lockstep_kernel(lockstep_gpu repack VARIANTS "WIDE=0" "WIDE=1")

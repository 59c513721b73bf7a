lockstep_metric(butteraugli VECTOR_STRUCTS METRICS butteraugli
  SOURCES butteraugli.cc butteraugli_cpu.cc butteraugli_gpu.cc butteraugli_plain.cc)
lockstep_kernel(lockstep_butteraugli butteraugli_adapt VARIANTS "SOFT_FMA=0" "SOFT_FMA=1")
lockstep_kernel(lockstep_butteraugli butteraugli_blur VARIANTS "STEP=0" "STEP=1" "STEP=2" "STEP=3")
lockstep_kernel(lockstep_butteraugli butteraugli_map)
lockstep_vectorise(butteraugli_plain.cc)

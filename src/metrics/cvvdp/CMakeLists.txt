lockstep_metric(cvvdp VECTOR_STRUCTS METRICS cvvdp
  SOURCES cvvdp.cc cvvdp_cpu.cc cvvdp_gpu.cc cvvdp_plain.cc display.cc vision.cc)
lockstep_kernel(lockstep_cvvdp cvvdp_time VARIANTS "WIDE=0" "WIDE=1")
foreach(kernel cvvdp_reduce cvvdp_contrast cvvdp_mask cvvdp_base)
  lockstep_kernel(lockstep_cvvdp ${kernel})
endforeach()

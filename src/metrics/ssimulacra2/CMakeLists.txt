lockstep_metric(ssimulacra2 VECTOR_STRUCTS METRICS ssimulacra2
  SOURCES ssimulacra2.cc ssimulacra2_cpu.cc ssimulacra2_gpu.cc ssimulacra2_plain.cc)
foreach(kernel ssimulacra2_colours ssimulacra2_across ssimulacra2_down)
  lockstep_kernel(lockstep_ssimulacra2 ${kernel} VARIANTS "SOFT_FMA=0" "SOFT_FMA=1")
endforeach()
lockstep_kernel(lockstep_ssimulacra2 ssimulacra2_direct)
lockstep_vectorise(ssimulacra2_plain.cc)

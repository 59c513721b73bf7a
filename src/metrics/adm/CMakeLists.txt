lockstep_metric(adm METRICS adm
  SOURCES adm.cc adm_cpu.cc adm_gpu.cc adm_plain.cc geometry.cc pyramid.cc scores.cc weights.cc)
lockstep_kernel(lockstep_adm adm VARIANTS SOURCE=0 SOURCE=1 SOURCE=2 SOURCE=3)
lockstep_kernel(lockstep_adm adm_rows)
lockstep_vectorise(adm_plain.cc)

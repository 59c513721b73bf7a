lockstep_metric(cambi METRICS cambi
  SOURCES analysis.cc cambi.cc cambi_cpu.cc cambi_gpu.cc cambi_plain.cc map_files.cc visibility.cc)
lockstep_kernel(lockstep_cambi cambi_pick)
lockstep_kernel(lockstep_cambi cambi_level)
lockstep_kernel(lockstep_cambi cambi_vote VARIANTS "FIRST=0" "FIRST=1")
lockstep_kernel(lockstep_cambi cambi_count)
lockstep_kernel(lockstep_cambi cambi_select)

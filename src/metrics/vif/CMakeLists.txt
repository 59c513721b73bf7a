lockstep_metric(vif METRICS vif SOURCES log_steps.cc shortcuts.cc vif.cc vif_cpu.cc vif_gpu.cc vif_plain.cc)
lockstep_kernel(lockstep_vif vif VARIANTS
  "SCALE=0 DEPTH=8 MATRIX=0" "SCALE=0 DEPTH=16 MATRIX=0" "SCALE=1 DEPTH=16 MATRIX=0" "SCALE=2 DEPTH=16 MATRIX=0"
  "SCALE=3 DEPTH=16 MATRIX=0" "SCALE=0 DEPTH=8 MATRIX=1" "SCALE=0 DEPTH=16 MATRIX=1")
lockstep_vectorise(vif_plain.cc)

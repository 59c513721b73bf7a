# float_adm shares options, weights, geometry and tiles with adm, so LOCKSTEP_ONLY_METRICS must list both.
lockstep_metric(float_adm METRICS float_adm SOURCES float_adm.cc float_adm_cpu.cc float_adm_gpu.cc float_adm_plain.cc)
lockstep_kernel(lockstep_float_adm float_adm VARIANTS
  "SOURCE=0 CUBES=1" "SOURCE=1 CUBES=1" "SOURCE=3 CUBES=1" "SOURCE=0 CUBES=0" "SOURCE=1 CUBES=0" "SOURCE=3 CUBES=0")

lockstep_metric(adm METRICS adm SOURCES adm.cc adm_cpu.cc adm_plain.cc geometry.cc scores.cc weights.cc)

lockstep_add_folders()

get_property(metrics GLOBAL PROPERTY LOCKSTEP_METRICS)
list(SORT metrics)
list(TRANSFORM metrics REPLACE "(.+)" "METRIC(\\1)\n")
list(JOIN metrics "" metrics)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/metric_list.inc CONTENT "${metrics}")

lockstep_component(metrics SOURCES colour/light.cc gaussian.cc metric.cc prescale.cc)

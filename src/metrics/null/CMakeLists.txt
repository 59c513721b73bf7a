lockstep_metric(null METRICS null SOURCES null.cc)

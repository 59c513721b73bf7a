add_library(lockstep_job STATIC group_run.cc hdr.cc job.cc models.cc)
target_link_libraries(lockstep_job PUBLIC lockstep_input)

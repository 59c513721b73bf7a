add_library(lockstep_job STATIC files.cc group_run.cc hdr.cc job.cc model_choice.cc models.cc rendition.cc)
target_link_libraries(lockstep_job PUBLIC lockstep_video)

add_library(lockstep_job STATIC
  colours.cc early_index.cc files.cc findings.cc group_run.cc input_flags.cc job.cc model_choice.cc models.cc rendition.cc
  replay.cc score_keeper.cc score_settings.cc sessions.cc setup.cc units.cc viewing.cc)
target_link_libraries(lockstep_job PUBLIC lockstep_video)
if("cuda" IN_LIST LOCKSTEP_BACKENDS)
  set_source_files_properties(units.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HAS_CUDA)
endif()

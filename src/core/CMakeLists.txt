lockstep_component(core SOURCES
  excess.cc format.cc message.cc nearest_name.cc options.cc os/output_file.cc os/priority.cc picture.cc
  score_table.cc text.cc thread_pool.cc)
# g++ vectorises its loop only at this level.
set_source_files_properties(excess.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

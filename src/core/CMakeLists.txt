lockstep_component(core SOURCES format.cc nearest_name.cc options.cc output_file.cc picture.cc score_table.cc thread_pool.cc)

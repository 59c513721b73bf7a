set(system_sources child_process.cc file.cc interruption.cc paths.cc pipe.cc process.cc shared_library.cc terminal.cc)
if(WIN32)
  list(TRANSFORM system_sources PREPEND os/windows/)
  # The macros of windows.h must not reach other files.
  set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  list(TRANSFORM system_sources PREPEND os/posix/)
endif()

lockstep_component(core SOURCES
  format.cc message.cc nearest_name.cc options.cc os/output_file.cc out_of_range.cc parse_exactly.cc picture.cc
  read_file.cc score_table.cc text.cc thread_pool.cc ${system_sources})
find_path(LOCKSTEP_FAST_FLOAT_FOLDER fast_float/fast_float.h REQUIRED)
target_include_directories(lockstep_core SYSTEM PRIVATE ${LOCKSTEP_FAST_FLOAT_FOLDER})
# g++ vectorises the search for such samples only at -O3.
set_source_files_properties(out_of_range.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

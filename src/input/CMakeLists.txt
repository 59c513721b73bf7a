# Not a component of the library: FFmpeg links libvmaf, and inputs may one day need FFmpeg.
add_library(lockstep_input STATIC
  byte_source.cc inputs.cc pair_reader.cc pipe_source.cc planar_source.cc raw_source.cc samples.cc source.cc
  widen.cc y4m_header.cc y4m_source.cc)
target_link_libraries(lockstep_input PUBLIC lockstep)

# Its loops are plain enough for the compiler to vectorise, which g++ does only at this level.
set_source_files_properties(samples.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

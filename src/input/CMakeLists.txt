# Not a component of the library: FFmpeg links libvmaf, and inputs may need FFmpeg.
add_library(lockstep_input STATIC
  alignment.cc byte_source.cc checkpoint.cc decoding.cc inputs.cc match.cc open_source.cc pair_reader.cc pairer.cc
  pipe_source.cc planar_source.cc raw_layout.cc raw_samples.cc raw_source.cc read_ahead.cc samples.cc segments.cc
  signatures.cc source.cc surfaces.cc tee.cc thumbnail.cc timing.cc variants.cc widen.cc y4m_header.cc y4m_source.cc)
target_link_libraries(lockstep_input PUBLIC lockstep lockstep_playlist)
set_source_files_properties(decoding.cc PROPERTIES COMPILE_DEFINITIONS
  "LOCKSTEP_DECODER_FROM_PROGRAMS=\"../lib/lockstep/decoder.so\";${LOCKSTEP_DECODING_INTERFACE}")

# Their loops are plain enough for the compiler to vectorise, which g++ does only at this level.
set_source_files_properties(raw_samples.cc samples.cc thumbnail.cc PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

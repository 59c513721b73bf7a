# Not a component of the library: FFmpeg links libvmaf, and inputs may need FFmpeg.
add_library(lockstep_video STATIC
  read/byte_source.cc read/checkpoint.cc read/decoding.cc read/open_source.cc read/pipe_source.cc
  read/planar_source.cc read/raw_layout.cc read/raw_samples.cc read/raw_source.cc read/read_ahead.cc read/segments.cc
  read/signatures.cc read/source.cc read/thumbnail.cc read/variants.cc read/y4m_header.cc read/y4m_source.cc
  convert/samples.cc convert/surfaces.cc convert/widen.cc match/alignment.cc match/match.cc match/timing.cc
  pair/inputs.cc pair/pair_reader.cc pair/pairer.cc pair/tee.cc)
target_link_libraries(lockstep_video PUBLIC lockstep lockstep_playlist)
set_source_files_properties(read/decoding.cc PROPERTIES COMPILE_DEFINITIONS
  "LOCKSTEP_DECODER_FROM_PROGRAMS=\"../lib/lockstep/decoder.so\";${LOCKSTEP_DECODING_INTERFACE}")

# Their loops are plain enough for the compiler to vectorise, which g++ does only at this level.
set_source_files_properties(read/raw_samples.cc convert/samples.cc read/thumbnail.cc PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

lockstep_add_folders()

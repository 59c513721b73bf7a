# This is not a component of the library: FFmpeg links libvmaf, and inputs may need FFmpeg.
add_library(lockstep_video STATIC
  read/byte_source.cc read/checkpoint.cc read/open_source.cc read/open_videos.cc read/pipe_buffer.cc
  read/pipe_source.cc read/planar_source.cc read/raw_layout.cc read/raw_samples.cc read/raw_source.cc
  read/read_ahead.cc read/segments.cc read/signatures.cc read/source.cc read/thumbnail.cc read/variants.cc
  read/video.cc read/y4m_header.cc read/y4m_source.cc convert/conversion.cc convert/device_converter.cc
  convert/device_thumbnails.cc convert/memory_frames.cc convert/vulkan_frames.cc
  match/alignment.cc match/cadence.cc match/chain.cc match/colour_check.cc
  match/conversions.cc match/coverage.cc match/defects.cc match/evidence.cc match/fields.cc match/finding.cc match/frame_map.cc
  match/frame_rate.cc match/geometry.cc match/index.cc match/scenes.cc match/shape.cc match/shape_search.cc match/shift_search.cc match/time_check.cc
  pair/index_reader.cc pair/inputs.cc pair/matcher.cc pair/pair_reader.cc pair/pair_checker.cc pair/picture_review.cc pair/pipeline.cc
  pair/cuts.cc pair/probe.cc pair/segment_queue.cc pair/segment_reader.cc pair/segment_supply.cc pair/serial_supply.cc
  pair/scattered_pairs.cc pair/session.cc pair/tee.cc pair/time_review.cc pair/video_pair.cc)
target_link_libraries(lockstep_video PUBLIC lockstep lockstep_playlist)
if(NOT LOCKSTEP_SELF_CONTAINED)
  target_sources(lockstep_video PRIVATE read/decoding.cc)
  set_source_files_properties(read/decoding.cc PROPERTIES COMPILE_DEFINITIONS
    "LOCKSTEP_DECODER_FROM_PROGRAMS=\"../lib/lockstep/decoder.so\";${LOCKSTEP_DECODING_INTERFACE}")
endif()
if("vulkan" IN_LIST LOCKSTEP_BACKENDS)
  set_source_files_properties(convert/vulkan_frames.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HAS_VULKAN)
endif()

lockstep_vectorise(read/raw_samples.cc read/thumbnail.cc match/defects.cc match/index.cc match/scenes.cc
  match/shift_search.cc)

lockstep_add_folders()

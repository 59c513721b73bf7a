# The module that holds all use of FFmpeg. pkg-config finds the libraries, which may be static ones.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(FFMPEG QUIET IMPORTED_TARGET
    libavfilter>=8.44 libavformat>=59.27 libavcodec>=59.37 libswscale>=6.7 libavutil>=57.28)
endif()
if(NOT FFMPEG_FOUND OR CMAKE_CROSSCOMPILING)
  message(STATUS "The libraries of FFmpeg 5.1 or later were not found, so only Y4M and raw video will be read")
  return()
endif()

add_library(lockstep_decoder MODULE
  bitstream.cc container.cc converter.cc decoded_source.cc decoded_video.cc decoder_log.cc demuxer.cc filter_graph.cc
  frames.cc hardware.cc log_callback.cc module.cc nvdec.cc packet_index.cc reordering.cc stream_decoder.cc
  transport_check.cc vulkan_video.cc)
set_source_files_properties(module.cc PROPERTIES COMPILE_DEFINITIONS ${LOCKSTEP_DECODING_INTERFACE})
target_link_libraries(lockstep_decoder PRIVATE lockstep_video PkgConfig::FFMPEG)
# Hidden, a static FFmpeg can neither clash with another in the process nor need relocations that its assembly lacks.
target_link_options(lockstep_decoder PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lockstep_decoder PROPERTIES PREFIX "" OUTPUT_NAME decoder
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lockstep INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(vmaf lockstep_decoder)
install(TARGETS lockstep_decoder DESTINATION lib/lockstep)

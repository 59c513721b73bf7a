# All use of FFmpeg: a module, or a part of the program in a self-contained build. pkg-config finds the libraries.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND (NOT CMAKE_CROSSCOMPILING OR DEFINED ENV{PKG_CONFIG_LIBDIR}))
  pkg_check_modules(FFMPEG QUIET IMPORTED_TARGET GLOBAL
    libavfilter>=8.44 libavformat>=59.27 libavcodec>=59.37 libswscale>=6.7 libavutil>=57.28)
endif()
if(NOT FFMPEG_FOUND AND LOCKSTEP_SELF_CONTAINED)
  message(FATAL_ERROR "A self-contained build needs FFmpeg's static libraries; scripts/build-libraries makes them")
elseif(NOT FFMPEG_FOUND)
  message(STATUS "The libraries of FFmpeg 5.1 or later were not found, so only Y4M and raw video will be read")
  return()
endif()

set(sources
  bitstream.cc coded_frames.cc container.cc converter.cc decoded_source.cc decoded_video.cc decoder_log.cc decoding.cc
  demuxer.cc filter_graph.cc frames.cc hardware.cc log_callback.cc nvdec.cc packet_index.cc packet_parser.cc reordering.cc
  stream_decoder.cc transport_check.cc vulkan_video.cc)
if(LOCKSTEP_SELF_CONTAINED)
  add_library(lockstep_linked_decoder STATIC ${sources} linked_in.cc)
  target_compile_definitions(lockstep_linked_decoder PRIVATE LOCKSTEP_LINKS_FFMPEG)
  target_link_libraries(lockstep_linked_decoder PRIVATE lockstep_video PkgConfig::FFMPEG)
  target_link_libraries(lockstep_video PRIVATE lockstep_linked_decoder)
  return()
endif()

add_library(lockstep_decoder MODULE ${sources} module.cc)
set_source_files_properties(module.cc PROPERTIES COMPILE_DEFINITIONS ${LOCKSTEP_DECODING_INTERFACE})
target_link_libraries(lockstep_decoder PRIVATE lockstep_video PkgConfig::FFMPEG)
if(NOT APPLE)
  # Hidden, a static FFmpeg can neither clash with another in the process nor need relocations that its assembly lacks.
  target_link_options(lockstep_decoder PRIVATE LINKER:--exclude-libs,ALL)
endif()
set_target_properties(lockstep_decoder PROPERTIES PREFIX "" OUTPUT_NAME decoder
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lockstep INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lockstep_decoder DESTINATION lib/lockstep)

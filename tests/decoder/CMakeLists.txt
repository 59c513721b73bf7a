# These make each kind of file with the ffmpeg command, which must be of the version that the module links.
find_package(Python3 QUIET COMPONENTS Interpreter)
find_program(LOCKSTEP_FFMPEG_COMMAND ffmpeg)
foreach(topic bitrate colour containers conversions damage devices hdr ladders module perceptual playlists sessions shape sources time)
  add_custom_target(decoder_${topic}_test DEPENDS vmaf)
  add_test(NAME decoder_${topic} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(decoder_${topic} PROPERTIES
    ENVIRONMENT "VMAF=$<TARGET_FILE:vmaf>;FFMPEG=${LOCKSTEP_FFMPEG_COMMAND};SANITIZE=${LOCKSTEP_SANITIZE}")
  if(NOT TARGET lockstep_decoder OR NOT Python3_FOUND OR NOT LOCKSTEP_FFMPEG_COMMAND)
    set_tests_properties(decoder_${topic} PROPERTIES DISABLED ON)
  endif()
endforeach()

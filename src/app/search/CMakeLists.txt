# Encoding through the user's FFmpeg, and the decisions that follow from scores.
# PCRE2 is linked statically, so that the command needs no further library to run.
find_path(LOCKSTEP_PCRE2_FOLDER pcre2.h REQUIRED)
find_library(LOCKSTEP_PCRE2 NAMES libpcre2-8.a pcre2-8 REQUIRED)

add_library(lockstep_search STATIC
  bjontegaard.cc bracket.cc cache.cc compare.cc complexity.cc context.cc curves.cc document.cc encode.cc
  encoders.cc ffmpeg_command.cc ffmpeg_program.cc final_encode.cc group_pattern.cc hull.cc ladder.cc pchip.cc
  probe.cc prober.cc rungs.cc sample_model.cc samples.cc scene_search.cc search.cc setting_report.cc shell_words.cc
  source_video.cc target.cc temporary.cc user_arguments.cc)
target_include_directories(lockstep_search SYSTEM PRIVATE ${LOCKSTEP_PCRE2_FOLDER})
target_compile_definitions(lockstep_search PRIVATE PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC)
target_link_libraries(lockstep_search
  PUBLIC lockstep_chunk lockstep_report nlohmann_json::nlohmann_json PRIVATE ${LOCKSTEP_PCRE2})

# The loops of complexity.cc are plain enough for the compiler to vectorise, which g++ does only at this level.
set_source_files_properties(complexity.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

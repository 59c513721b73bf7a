# Encoding through the user's FFmpeg, and the decisions that follow from scores.
add_library(lockstep_search STATIC
  bjontegaard.cc bracket.cc cache.cc compare.cc complexity.cc context.cc curves.cc document.cc encode.cc
  encoders.cc ffmpeg_command.cc ffmpeg_program.cc final_encode.cc hull.cc ladder.cc pchip.cc probe.cc prober.cc
  rungs.cc sample_model.cc samples.cc scene_search.cc search.cc setting_report.cc shell_words.cc source_video.cc
  target.cc temporary.cc user_arguments.cc)
target_link_libraries(lockstep_search PUBLIC lockstep_chunk lockstep_report nlohmann_json::nlohmann_json)

# The loops of complexity.cc are plain enough for the compiler to vectorise, which g++ does only at this level.
set_source_files_properties(complexity.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

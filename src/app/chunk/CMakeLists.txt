# Scoring a clip in parts, and merging them. Like the job, it is no part of the library.
find_path(LOCKSTEP_XXHASH_FOLDER xxhash.h REQUIRED)

add_library(lockstep_chunk STATIC
  cbor.cc chunk.cc count.cc digests.cc files.cc merge.cc migration.cc pieces.cc range.cc recipe.cc recorder.cc
  scored_videos.cc snapshot.cc)
target_include_directories(lockstep_chunk SYSTEM PRIVATE ${LOCKSTEP_XXHASH_FOLDER})
target_link_libraries(lockstep_chunk PUBLIC lockstep_job PRIVATE nlohmann_json::nlohmann_json)

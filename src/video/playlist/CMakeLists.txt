# pugixml is linked statically, so that the command needs no further library to run.
find_path(LOCKSTEP_PUGIXML_FOLDER pugixml.hpp REQUIRED)
find_library(LOCKSTEP_PUGIXML NAMES libpugixml.a pugixml REQUIRED)

add_library(lockstep_playlist STATIC dash.cc folder.cc hls.cc image_sequence.cc playlist.cc)
target_include_directories(lockstep_playlist SYSTEM PRIVATE ${LOCKSTEP_PUGIXML_FOLDER})
target_link_libraries(lockstep_playlist PUBLIC lockstep PRIVATE ${LOCKSTEP_PUGIXML})

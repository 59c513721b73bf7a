# What people and pipelines read after a job. Like the job, it is no part of the library.
find_path(LOCKSTEP_STB_FOLDER stb_image_write.h PATH_SUFFIXES stb REQUIRED)

add_library(lockstep_report STATIC
  baseline.cc columns.cc display.cc footage.cc frame_choice.cc frame_lines.cc gates.cc heat_maps.cc hot_spot.cc html.cc
  image.cc kept_frames.cc map_pictures.cc page_series.cc page_stills.cc page_values.cc read_summary.cc results.cc
  statistics.cc stills.cc summary_json.cc summary_text.cc text_table.cc threshold.cc tone_mapping.cc)
target_include_directories(lockstep_report SYSTEM PRIVATE ${LOCKSTEP_STB_FOLDER})
target_link_libraries(lockstep_report PUBLIC lockstep_job nlohmann_json::nlohmann_json)
lockstep_vectorise(display.cc image.cc)

# Each page embeds its scripts as one file.
include(page/scripts.cmake)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
foreach(page report curves)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${page}_script.js)
  add_custom_command(OUTPUT ${script} COMMAND ${CMAKE_COMMAND} -E cat ${${page}_scripts} > ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/page DEPENDS ${page_files})
  list(APPEND scripts ${script})
endforeach()
set_source_files_properties(html.cc PROPERTIES OBJECT_DEPENDS "${page_files};${scripts}" COMPILE_DEFINITIONS
  "PAGE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/page/\";SCRIPT_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/\"")

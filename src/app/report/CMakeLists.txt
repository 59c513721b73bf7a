# What people and pipelines read after a job. Like the job, it is no part of the library.
find_path(LOCKSTEP_STB_FOLDER stb_image_write.h PATH_SUFFIXES stb REQUIRED)

add_library(lockstep_report STATIC
  frame_lines.cc html.cc image.cc results.cc statistics.cc summary_json.cc summary_text.cc text_table.cc
  threshold.cc)
target_include_directories(lockstep_report SYSTEM PRIVATE ${LOCKSTEP_STB_FOLDER})
target_link_libraries(lockstep_report PUBLIC lockstep_job nlohmann_json::nlohmann_json)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
set_source_files_properties(html.cc PROPERTIES
  COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/page/" OBJECT_DEPENDS "${page_files}")

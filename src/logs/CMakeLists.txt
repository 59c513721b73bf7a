lockstep_component(logs SOURCES logs.cc names.cc pooling.cc precision.cc version.cc
  USES nlohmann_json::nlohmann_json)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

lockstep_test(model SOURCES model_test.cc sources_test.cc USES nlohmann_json::nlohmann_json)
add_test(NAME find_models COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find_models.sh ${CMAKE_COMMAND})

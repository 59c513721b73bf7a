lockstep_test(model SOURCES model_test.cc sources_test.cc USES nlohmann_json::nlohmann_json)

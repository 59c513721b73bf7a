lockstep_test(prediction SOURCES prediction_test.cc USES nlohmann_json::nlohmann_json)

lockstep_test(hdr SOURCES hdr_test.cc USES lockstep_test_support nlohmann_json::nlohmann_json)

lockstep_test(capi SOURCES client.cc clients_test.cc devices_test.cc misuse_test.cc pictures_test.cc scores_test.cc
  USES lockstep_test_support nlohmann_json::nlohmann_json)
target_sources(capi_test PRIVATE hip_metal_test.cc)

add_library(lockstep_test_client STATIC client.cc)
target_link_libraries(lockstep_test_client PUBLIC lockstep_test_support)

lockstep_test(capi SOURCES clients_test.cc devices_test.cc misuse_test.cc pictures_test.cc scores_test.cc
  USES lockstep_test_client nlohmann_json::nlohmann_json)
target_sources(capi_test PRIVATE hip_metal_test.cc)

if(TARGET lockstep_butteraugli AND TARGET lockstep_cvvdp AND TARGET lockstep_ssimulacra2)
  lockstep_test(perceptual SOURCES c_api_test.cc fma_test.cc history_test.cc scores_test.cc
    USES lockstep_parity lockstep_test_client lockstep_test_support nlohmann_json::nlohmann_json)
endif()

lockstep_test(faults_devices SOURCES device_loss_test.cc USES lockstep_test_client nlohmann_json::nlohmann_json)
lockstep_test(faults_memory SOURCES allocation_test.cc failing_new.cc USES lockstep_test_client)

# A sanitizer needs more address space than these allow.
if(NOT LOCKSTEP_SANITIZE)
  lockstep_command_test(faults_limits limits_test.py)
endif()
lockstep_command_test(faults_outputs outputs_test.py)

lockstep_test(logs SOURCES logs_test.cc numbers_test.cc)

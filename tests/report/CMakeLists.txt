lockstep_test(report SOURCES logs_test.cc numbers_test.cc)

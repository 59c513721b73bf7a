lockstep_test(core SOURCES core_test.cc options_test.cc output_file_test.cc)

lockstep_command_test(layers layers_test.py)

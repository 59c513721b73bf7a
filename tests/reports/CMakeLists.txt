foreach(name summary streaming page merge)
  lockstep_command_test(reports_${name} ${name}_test.py)
endforeach()

foreach(name gates merge outputs page streaming summary words)
  lockstep_command_test(reports_${name} ${name}_test.py)
endforeach()

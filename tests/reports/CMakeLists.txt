foreach(name baseline frames gates merge outputs page page_pictures streaming summary words)
  lockstep_command_test(reports_${name} ${name}_test.py)
endforeach()

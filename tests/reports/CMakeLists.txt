# These drive the command as users do. Debian's Selenium serves only Debian's Python.
find_program(LOCKSTEP_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name summary streaming page merge)
  add_test(NAME reports_${name} COMMAND ${LOCKSTEP_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(reports_${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT VMAF=$<TARGET_FILE:vmaf>)
endforeach()

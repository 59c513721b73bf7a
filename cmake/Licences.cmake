# lockstep_install_licences(FOLDER [ARGUMENT FOR INSTALL]...) installs the licences of the libraries that are compiled in.
function(lockstep_install_licences folder)
  if(LOCKSTEP_LIBRARIES)
    install(DIRECTORY ${LOCKSTEP_LIBRARIES}/licences/ DESTINATION ${folder} ${ARGN})
    install(FILES ${PROJECT_SOURCE_DIR}/packaging/THIRD-PARTY.md DESTINATION ${folder} ${ARGN})
    return()
  endif()
  foreach(package libfast-float-dev libfmt-dev libhwy-dev libpcre2-dev libpugixml-dev libstb-dev libxxhash-dev
      nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder} RENAME ${package} OPTIONAL ${ARGN})
  endforeach()
  # Where scripts/setup built Highway itself.
  install(FILES /usr/local/src/highway/LICENSE-BSD3 DESTINATION ${folder} RENAME highway OPTIONAL ${ARGN})
endfunction()

# lockstep_install_licences(FOLDER [ARGUMENT FOR INSTALL]...) installs the licences of the libraries that are compiled in.
function(lockstep_install_licences folder)
  foreach(package libfmt-dev libhwy-dev libpugixml-dev libstb-dev libxxhash-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder} RENAME ${package} OPTIONAL ${ARGN})
  endforeach()
  # Where scripts/setup built Highway itself.
  install(FILES /usr/local/src/highway/LICENSE-BSD3 DESTINATION ${folder} RENAME highway OPTIONAL ${ARGN})
endfunction()

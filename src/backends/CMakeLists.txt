foreach(backend IN LISTS LOCKSTEP_BACKENDS)
  add_subdirectory(${backend})
endforeach()

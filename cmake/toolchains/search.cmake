# The host's own libraries are for another system, so only those of scripts/build-libraries may be found.
cmake_path(SET LOCKSTEP_LIBRARIES NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build-${LOCKSTEP_SYSTEM}/prefix)
set(CMAKE_FIND_ROOT_PATH ${LOCKSTEP_LIBRARIES})
list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${LOCKSTEP_LIBRARIES})
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${LOCKSTEP_LIBRARIES}/lib/pkgconfig)

# What `cmake --install` gives: the command, both libraries, the headers, libvmaf.pc and a CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A static Highway often lies in a private folder, so its objects go into libvmaf.a. A shared one is named instead.
get_target_property(highway_type hwy::hwy TYPE)
get_target_property(highway_file hwy::hwy LOCATION)
if(APPLE)
  set(shared_file libvmaf.3.dylib)
  set(static_dependencies -lc++ ${LOCKSTEP_FRAMEWORKS})
else()
  set(shared_file libvmaf.so.3)
  set(static_dependencies -lstdc++ -lm -pthread -l${CMAKE_DL_LIBS})
endif()
if(highway_type STREQUAL "STATIC_LIBRARY")
  set(folder ${PROJECT_BINARY_DIR}/generated/highway)
  file(MAKE_DIRECTORY ${folder})
  execute_process(COMMAND ${CMAKE_AR} t ${highway_file} OUTPUT_VARIABLE members COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+\\.o" members "${members}")
  list(TRANSFORM members PREPEND ${folder}/)
  add_custom_command(OUTPUT ${members} COMMAND ${CMAKE_AR} x ${highway_file} WORKING_DIRECTORY ${folder}
    DEPENDS ${highway_file} VERBATIM)
  target_sources(lockstep PRIVATE ${members})
else()
  list(PREPEND static_dependencies ${highway_file})
endif()

install(TARGETS vmaf lockstep lockstep_shared)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

# Paths are relative to the installed files, so that `--prefix` and moving the tree both work.
set(templates ${CMAKE_CURRENT_LIST_DIR}/templates)
set(package ${PROJECT_BINARY_DIR}/package)
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_dependencies " " static_flags)
configure_file(${templates}/libvmaf.pc.in ${package}/libvmaf.pc @ONLY)
install(FILES ${package}/libvmaf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
configure_package_config_file(${templates}/lockstep-config.cmake.in ${package}/lockstep-config.cmake
  INSTALL_DESTINATION ${destination} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${package}/lockstep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package}/lockstep-config.cmake ${package}/lockstep-config-version.cmake DESTINATION ${destination})

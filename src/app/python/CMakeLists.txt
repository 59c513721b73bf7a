# The extension. With the build's python/ folder on PYTHONPATH the package works without being installed.
if(NOT LOCKSTEP_PYTHON)
  return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(package ${PROJECT_BINARY_DIR}/python/lockstep_vmaf)
nanobind_add_module(lockstep_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  array_source.cc arrays.cc bind_arrays.cc bind_devices.cc bind_files.cc bind_run.cc bind_search.cc
  caching_device.cc cuda_frames.cc exported.cc frame_maker.cc frame_stream.cc host_frames.cc interpreter.cc
  memory_video.cc misreading.cc module.cc rgb_arrays.cc run.cc sample_check.cc)
target_link_libraries(lockstep_python PRIVATE lockstep_options)
set_source_files_properties(module.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
if(NOT APPLE AND NOT WIN32)
  # The process may have a libvmaf of its own, as through PyAV.
  target_link_options(lockstep_python PRIVATE LINKER:--exclude-libs,ALL)
endif()
set_target_properties(lockstep_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} INSTALL_RPATH $ORIGIN)
add_dependencies(lockstep_python vmaf)

file(MAKE_DIRECTORY ${package})
file(GLOB linked CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/lockstep_vmaf/*.py)
if(TARGET lockstep_decoder)
  list(APPEND linked ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lockstep/decoder.so)
endif()
foreach(file IN LISTS linked)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# A wheel has this component alone, and so no libvmaf. The command is no launcher but the program itself, which
# looks for its modules in the environment's lib/.
if(SKBUILD)
  get_property(plugins GLOBAL PROPERTY LOCKSTEP_PLUGINS)
  install(TARGETS lockstep_python DESTINATION lockstep_vmaf COMPONENT python)
  install(TARGETS vmaf DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  install(PROGRAMS ${plugins} DESTINATION lockstep_vmaf COMPONENT python)
  install(PROGRAMS ${plugins} DESTINATION ${SKBUILD_DATA_DIR}/lib COMPONENT python)
  set(licences ${SKBUILD_METADATA_DIR}/licenses)
  lockstep_install_licences(${licences} COMPONENT python)
  file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${nanobind_licence} DESTINATION ${licences} RENAME nanobind COMPONENT python)
  if(TARGET lockstep_decoder)
    install(TARGETS lockstep_decoder DESTINATION lockstep_vmaf COMPONENT python)
    install(TARGETS lockstep_decoder DESTINATION ${SKBUILD_DATA_DIR}/lib/lockstep COMPONENT python)
  endif()
endif()

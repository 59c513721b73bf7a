# The command and the wheel ask which modules and plug-ins the other folders have made.
lockstep_add_folders(LAST app)

# libvmaf.a has the C API and the C++ API, and the command links it. libvmaf.so.3 exports only the C API.
get_property(objects GLOBAL PROPERTY LOCKSTEP_OBJECTS)
add_library(lockstep STATIC ${objects})
target_link_libraries(lockstep PUBLIC lockstep_settings lockstep_highway)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.map)
add_library(lockstep_shared SHARED ${objects})
target_link_libraries(lockstep_shared PRIVATE lockstep_settings lockstep_highway)
target_include_directories(lockstep_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
if(APPLE)
  target_link_options(lockstep_shared PRIVATE LINKER:-exported_symbols_list,${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.list)
elseif(NOT WIN32) # There VMAF_EXPORT marks the functions.
  target_link_options(lockstep_shared PRIVATE LINKER:--version-script=${exports})
endif()
set_target_properties(lockstep_shared PROPERTIES VERSION 3.2.0 SOVERSION 3 LINK_DEPENDS ${exports})
set_target_properties(lockstep lockstep_shared PROPERTIES OUTPUT_NAME vmaf LINKER_LANGUAGE CXX)

include(Install)
if(LOCKSTEP_UNITY)
  include(Unity)
endif()

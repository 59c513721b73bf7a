lockstep_add_folders()

# Everything but the front ends, as one archive.
get_property(objects GLOBAL PROPERTY LOCKSTEP_OBJECTS)
add_library(lockstep STATIC ${objects})
set_target_properties(lockstep PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(lockstep PUBLIC lockstep_settings lockstep_highway)

# The library is made of components, one per folder of src/.

# lockstep_component(NAME SOURCES file... [USES library...]) makes the object library lockstep_NAME.
function(lockstep_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(lockstep_${name} OBJECT ${arg_SOURCES})
  target_link_libraries(lockstep_${name} PRIVATE lockstep_settings ${arg_USES})
  if(lockstep_highway IN_LIST arg_USES AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # clang would call the unrolled filters' lambdas and pass their vectors in memory, which costs VIF a quarter of its speed.
    target_compile_options(lockstep_${name} PRIVATE "SHELL:-mllvm -inline-threshold=5000")
  endif()
  set_property(GLOBAL APPEND PROPERTY LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_${name}>)
endfunction()

# lockstep_metric(FOLDER [VECTOR_STRUCTS] METRICS name... SOURCES file...) is a component that also enters the list of
# metrics. VECTOR_STRUCTS is for shared formulas that pass structs of many vectors, which g++ would keep in memory.
function(lockstep_metric folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg VECTOR_STRUCTS "" "METRICS;SOURCES")
  lockstep_component(${folder} SOURCES ${arg_SOURCES} USES lockstep_highway)
  if(arg_VECTOR_STRUCTS AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(lockstep_${folder} PRIVATE --param=sra-max-scalarization-size-Ospeed=4096)
  endif()
  set_property(GLOBAL APPEND PROPERTY LOCKSTEP_METRICS ${arg_METRICS})
endfunction()

# lockstep_vectorise(file...) is for sources whose loops are plain enough for the compiler to vectorise, which g++ does
# only at -O3. Among them are the plain definitions with which reports draw heat maps.
function(lockstep_vectorise)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
endfunction()

# Adds each folder below this one that has a CMakeLists.txt, but for metrics that LOCKSTEP_ONLY_METRICS leaves out:
# lockstep_add_folders([LAST folder])
function(lockstep_add_folders)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" LAST "")
  file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
  if(arg_LAST)
    list(REMOVE_ITEM lists ${arg_LAST}/CMakeLists.txt)
    list(APPEND lists ${arg_LAST}/CMakeLists.txt)
  endif()
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(NOT LOCKSTEP_ONLY_METRICS OR folder IN_LIST LOCKSTEP_ONLY_METRICS
       OR NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/src/metrics/${folder})
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

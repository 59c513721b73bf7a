set(sources choice_test.cc trial_test.cc)
if("cuda" IN_LIST LOCKSTEP_BACKENDS)
  list(APPEND sources cuda_requirements_test.cc)
endif()
lockstep_test(devices SOURCES ${sources} USES lockstep_test_support)

find_library(LOCKSTEP_VULKAN_LOADER vulkan)
if(NOT "cuda" IN_LIST LOCKSTEP_BACKENDS OR NOT "vulkan" IN_LIST LOCKSTEP_BACKENDS OR NOT LOCKSTEP_VULKAN_LOADER
   OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# They lie in a folder of their own, which only the tests that want them put on the library path.
set(standins ${PROJECT_BINARY_DIR}/tests/gpu_standins)
foreach(api cuda vulkan)
  add_library(${api}_standin SHARED ${api}_standin.cc)
  set_target_properties(${api}_standin PROPERTIES OUTPUT_NAME ${api} SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${standins}
    CXX_VISIBILITY_PRESET default)
endforeach()
target_include_directories(vulkan_standin SYSTEM PRIVATE ${LOCKSTEP_VULKAN_INCLUDE})
target_compile_definitions(vulkan_standin PRIVATE REAL_LOADER="${LOCKSTEP_VULKAN_LOADER}")
target_link_libraries(vulkan_standin PRIVATE ${CMAKE_DL_LIBS})

if(TARGET lockstep_python)
  add_dependencies(lockstep_python cuda_standin vulkan_standin)  # tests/python uses them too.
endif()

add_executable(auto_client auto_client.cc)
target_link_libraries(auto_client PRIVATE lockstep)
set_target_properties(auto_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${standins})

lockstep_command_test(devices_fallback fallback_test.py)
add_dependencies(devices_fallback_test cuda_standin vulkan_standin auto_client)
string(REGEX MATCH "[0-9]+" capability "${LOCKSTEP_CUDA_ARCHITECTURES};${LOCKSTEP_CUDA_PTX}")
set_property(TEST devices_fallback APPEND PROPERTY ENVIRONMENT STANDINS=${standins} BUILT_CAPABILITY=${capability})

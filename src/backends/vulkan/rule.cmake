# How kernels are compiled for Vulkan.
if(LOCKSTEP_VULKAN)
  find_program(LOCKSTEP_GLSLC glslc)
  find_path(LOCKSTEP_VULKAN_INCLUDE vulkan/vulkan.hpp)
endif()
if(LOCKSTEP_VULKAN AND LOCKSTEP_GLSLC AND LOCKSTEP_VULKAN_INCLUDE)
  list(APPEND LOCKSTEP_BACKENDS vulkan)
  list(APPEND LOCKSTEP_MATRIX_BACKENDS vulkan)
  list(APPEND LOCKSTEP_SOFT_FMA_BACKENDS vulkan)
  message(STATUS "Vulkan back end: ${LOCKSTEP_GLSLC}")
elseif(LOCKSTEP_VULKAN)
  message(STATUS "Vulkan back end: left out, since glslc or the Vulkan headers were not found")
endif()

# Drivers optimise SPIR-V themselves; glslc -O would add up to 40 s a kernel.
function(lockstep_compile_vulkan entry image definitions)
  add_custom_command(OUTPUT ${image} DEPENDS ${entry} DEPFILE ${image}.d VERBATIM
    COMMAND ${LOCKSTEP_GLSLC} -fshader-stage=compute -std=460 --target-env=vulkan1.2 -Werror ${definitions}
      -I${CMAKE_CURRENT_FUNCTION_LIST_DIR} -I${PROJECT_SOURCE_DIR}/src -MD -MF ${image}.d ${entry} -o ${image})
endfunction()

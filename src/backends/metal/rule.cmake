# How kernels are compiled for Metal.
if(LOCKSTEP_METAL)
  find_path(LOCKSTEP_METAL_CPP Metal/Metal.hpp PATH_SUFFIXES metal-cpp DOC "Folder of Apple's metal-cpp headers")
  execute_process(COMMAND xcrun -sdk macosx metal --version RESULT_VARIABLE metal_status OUTPUT_QUIET ERROR_QUIET)
endif()
if(LOCKSTEP_METAL AND LOCKSTEP_METAL_CPP AND metal_status EQUAL 0)
  list(APPEND LOCKSTEP_BACKENDS metal)
  set(LOCKSTEP_FRAMEWORKS "-framework Foundation" "-framework IOSurface" "-framework Metal")
  message(STATUS "Metal back end: ${LOCKSTEP_METAL_CPP}")
elseif(LOCKSTEP_METAL)
  message(STATUS "Metal back end: left out, since Xcode's Metal toolchain or metal-cpp (LOCKSTEP_METAL_CPP) was not found")
endif()

# Metal 3 has buffer addresses. Its compiler takes liberties with floats unless it is told not to.
function(lockstep_compile_metal entry image definitions)
  add_custom_command(OUTPUT ${image} BYPRODUCTS ${image}.air DEPENDS ${entry} DEPFILE ${image}.d VERBATIM
    COMMAND xcrun -sdk macosx metal -x metal -std=metal3.0 -mmacosx-version-min=13.0 -fno-fast-math -ffp-contract=off
      -Wno-unused ${definitions} -I${CMAKE_CURRENT_FUNCTION_LIST_DIR} -I${PROJECT_SOURCE_DIR}/src
      -MMD -MT ${image} -MF ${image}.d -c ${entry} -o ${image}.air
    COMMAND xcrun -sdk macosx metallib ${image}.air -o ${image})
endfunction()

# How kernels are compiled for SYCL. 2025.3 is the first DPC++ that writes and loads SYCLBIN files.
if(LOCKSTEP_SYCL AND NOT CMAKE_CROSSCOMPILING)
  find_program(LOCKSTEP_ICPX icpx HINTS /opt/lockstep/sycl/bin)
  find_path(LOCKSTEP_LEVEL_ZERO_INCLUDE level_zero/ze_api.h)
  find_path(LOCKSTEP_VA_INCLUDE va/va_drmcommon.h)
  if(LOCKSTEP_ICPX AND LOCKSTEP_LEVEL_ZERO_INCLUDE AND LOCKSTEP_VA_INCLUDE)
    execute_process(COMMAND ${LOCKSTEP_ICPX} --version OUTPUT_VARIABLE icpx_version ERROR_QUIET)
    string(REGEX MATCH "20[0-9][0-9]\\.[0-9.]+" icpx_version "${icpx_version}")
  endif()
  if(icpx_version VERSION_GREATER_EQUAL 2025.3)
    list(APPEND LOCKSTEP_BACKENDS sycl)
    message(STATUS "SYCL back end: ${LOCKSTEP_ICPX} ${icpx_version}")
    # Tests and benchmarks need this to find the plug-in.
    list(APPEND CMAKE_BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  else()
    message(STATUS "SYCL back end: left out, since DPC++ 2025.3 or the headers of Level Zero or libva were not found")
  endif()
endif()

# icpx would use fast-math and contraction. The driver turns the image's SPIR-V into machine code.
# With -sycl-opt, icpx leaves all unrolling to the driver, and Intel's GPU compiler then keeps arrays in memory.
# Without it the vectorisers run too, whose wide types make that compiler spill.
function(lockstep_compile_sycl entry image definitions)
  add_custom_command(OUTPUT ${image} DEPENDS ${entry} DEPFILE ${image}.d VERBATIM
    COMMAND ${LOCKSTEP_ICPX} -fsycl -fsyclbin=input --offload-new-driver -std=c++20 -O2 -fp-model=precise
      -ffp-contract=off -mllvm -sycl-opt=false -fno-vectorize -fno-slp-vectorize
      -Wno-overriding-option -Wno-pass-failed $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror> ${definitions}
      -I${CMAKE_CURRENT_FUNCTION_LIST_DIR} -I${PROJECT_SOURCE_DIR}/src -MD -MF ${image}.d -MT ${image}
      -x c++ ${entry} -o ${image}
    COMMAND_EXPAND_LISTS)
endfunction()

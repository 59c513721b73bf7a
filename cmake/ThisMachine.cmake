# Leaves out the code that this machine would never run: lesser instruction sets, and back ends without a GPU.

# Highway itself says which targets the processor has, as it will at run time.
try_run(status compiled SOURCE_FROM_CONTENT best_target.cc [[
  #include <hwy/targets.h>
  #include <cstdio>
  int main() {
    const int64_t supported = hwy::SupportedTargets();
    std::printf("%s", supported & HWY_AVX3_DL ? "HWY_AVX3_DL" : supported & HWY_AVX3 ? "HWY_AVX3"
                      : supported & HWY_AVX2 ? "HWY_AVX2" : "HWY_SSE4");
  }]] NO_CACHE LINK_LIBRARIES hwy::hwy RUN_OUTPUT_VARIABLE best_target)
if(compiled AND status EQUAL 0)
  set(lesser_simd_targets HWY_SSE4 HWY_AVX2 HWY_AVX3 HWY_AVX3_DL)
  list(REMOVE_ITEM lesser_simd_targets ${best_target})
endif()

# NVIDIA's own tool knows its GPUs also under WSL and in containers. Linux shows the others as render nodes.
execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
  RESULT_VARIABLE status OUTPUT_VARIABLE capabilities ERROR_QUIET)
set(nvidia_architectures "")
if(status EQUAL 0)
  string(REPLACE "." "" capabilities "${capabilities}")
  string(REGEX MATCHALL "[0-9]+" nvidia_architectures "${capabilities}")
  list(REMOVE_DUPLICATES nvidia_architectures)
  # The kernels need compute capability 7.5, so an older GPU gets only Vulkan.
  list(FILTER nvidia_architectures EXCLUDE REGEX "^([1-6][0-9]|7[0-4])$")
endif()
file(GLOB gpu_nodes /dev/dri/renderD* /dev/dxg /dev/nvidia[0-9]*)

# Linux gives gfx1100 as 110000, and gfx90a as 90010.
set(amd_architectures "")
file(GLOB compute_nodes /sys/class/kfd/kfd/topology/nodes/*/properties)
foreach(node IN LISTS compute_nodes)
  execute_process(COMMAND cat ${node} OUTPUT_VARIABLE properties ERROR_QUIET)
  if(properties MATCHES "gfx_target_version ([0-9]+)([0-9][0-9])([0-9][0-9])")
    math(EXPR minor_and_step "256 + ${CMAKE_MATCH_2} * 16 + ${CMAKE_MATCH_3}" OUTPUT_FORMAT HEXADECIMAL)
    string(SUBSTRING ${minor_and_step} 3 2 minor_and_step)
    list(APPEND amd_architectures gfx${CMAKE_MATCH_1}${minor_and_step})
  endif()
endforeach()
list(REMOVE_DUPLICATES amd_architectures)

# These hide the cached options, which come back when LOCKSTEP_THIS_MACHINE is turned off.
if(NOT nvidia_architectures)
  set(LOCKSTEP_CUDA OFF)
endif()
if(NOT gpu_nodes AND NOT nvidia_architectures AND NOT APPLE)
  set(LOCKSTEP_VULKAN OFF)
endif()
if(NOT amd_architectures)
  set(LOCKSTEP_HIP OFF)
endif()
file(GLOB intel_drivers /sys/bus/pci/drivers/i915/0000:* /sys/bus/pci/drivers/xe/0000:*)
if(NOT intel_drivers)
  set(LOCKSTEP_SYCL OFF)
endif()
message(STATUS "For this machine alone: its best instruction set, and only the back ends whose GPUs it has")

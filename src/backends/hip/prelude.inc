// The kernel dialect in HIP.
#ifdef __HIP_PLATFORM_NVIDIA__
#include <hip/hip_runtime.h>

#include "backends/cuda/nvidia.inc"

FN uint wavefront_width() { return warpSize; }
FN uint value_of_lane(uint value, uint lane) { return __shfl(value, lane); }
#else
#include "backends/hip/amd.inc"
#endif

#include "backends/hip/wavefront.inc"
#include "backends/streams/prelude_shared.inc"

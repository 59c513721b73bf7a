// The libraries of NVIDIA's driver.
#pragma once

namespace lockstep::cuda {

#ifdef _WIN32
inline constexpr const char* kDriverFile = "nvcuda.dll";
inline constexpr const char* kVideoDecoderFile = "nvcuvid.dll";
#else
inline constexpr const char* kDriverFile = "libcuda.so.1";
inline constexpr const char* kVideoDecoderFile = "libnvcuvid.so.1";
#endif

}  // namespace lockstep::cuda

// Which GPUs and drivers can run a build's kernels, by NVIDIA's rules of compatibility. It calls no driver.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep::cuda {

// Compute capabilities are written as nvcc takes them, 86 for 8.6, and versions of CUDA as cuda.h has them,
// 12090 for 12.9.
struct BuiltCode {
  int toolkit;
  // Lists the capabilities that have machine code, as in "80,90".
  std::string_view architectures;
  // Lists the capabilities that have PTX. It may be empty.
  std::string_view ptx;
};

BuiltCode built_code();

// Says what the GPU needs, if the kernels cannot run on it. `driver` is the newest CUDA that its driver
// knows.
std::optional<std::string> unmet_requirement(const BuiltCode& code, std::string_view gpu, int capability,
                                             int driver);

// Names the oldest driver that runs the machine code, as in "NVIDIA's driver 580 or later (CUDA 13.0)".
std::string oldest_driver(const BuiltCode& code);

// Says what code the build has, and which driver each part needs.
std::string describe(const BuiltCode& code);

}  // namespace lockstep::cuda

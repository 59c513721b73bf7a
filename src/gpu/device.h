// What a back end implements: memory, kernels and lanes of work on one GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/dialect.h"
#include "gpu/kernel_set.h"
#include "lockstep/device.h"
#include "lockstep/picture.h"

namespace lockstep::gpu {

enum class Memory {
  kDevice,
  // Pinned memory is host memory that the device copies to and from directly.
  kPinned,
};

// A buffer is aligned to at least 16 bytes, and keeps its device alive.
class Buffer : public Block {
 public:
  virtual Device& device() const = 0;
  Address address() const { return reinterpret_cast<Address>(data()); }
};

// A kernel that is ready to run. The device owns it.
class Kernel {
 public:
  virtual ~Kernel() = default;
};

struct Groups {
  int x = 1;
  int y = 1;
  bool operator==(const Groups&) const = default;
};

struct Dispatch {
  int stage;
  const Kernel* kernel;
  Groups groups;
  alignas(8) std::array<std::byte, kMaxParamsBytes> params;
};

struct Span {
  const Buffer* buffer = nullptr;
  size_t offset = 0;
  size_t bytes = 0;
};

struct Copy {
  Span from;
  const Buffer* to = nullptr;
  size_t to_offset = 0;
};

// The parts of a submission run in the order of its members. Any part may be empty.
struct Submission {
  // Every later submission to the device also sees what is uploaded.
  std::vector<Copy> uploads;
  // This span is set to zero. Its size must be a multiple of 4 bytes.
  Span clear;
  // Dispatches must be sorted by stage. Those of one stage may run at the same time.
  std::vector<Dispatch> dispatches;
  std::vector<Copy> downloads;
};

// A queue of work, like a CUDA stream, that runs one submission at a time. Different lanes may run at the
// same time.
class Lane {
 public:
  // The destructor waits for a submission that is still running.
  virtual ~Lane() = default;

  // The previous submission must have been waited for.
  virtual void submit(const Submission& submission) = 0;
  virtual void wait() = 0;
};

// One GPU. Its methods are thread-safe, and throw their failures as Errors.
class Device : public std::enable_shared_from_this<Device> {
 public:
  virtual ~Device() = default;
  virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Buffer> allocate(size_t bytes, Memory memory) = 0;
  virtual const Kernel& load(const KernelSet& set, std::string_view variant) = 0;
  virtual std::unique_ptr<Lane> make_lane() = 0;

  // Makes a lane that need not run at the same time as `other`, so a back end may queue its submissions
  // behind the other lane's.
  virtual std::unique_ptr<Lane> make_lane_behind(const Lane& /*other*/) { return make_lane(); }

  // Returns whether the device can load the kernel variants with MATRIX=1, and should be given them.
  virtual bool has_matrix_units() { return false; }

  // Returns whether a kernel's `fused` rounds only once. If not, the device needs the variants with
  // SOFT_FMA=1.
  virtual bool fuses() { return true; }
};

// Throws if the build has not compiled that variant.
const KernelImage& find_image(const KernelSet& set, std::string_view variant, std::string_view backend);

// Throws unless a back end with `count` devices has one of that index.
void check_device_index(std::string_view backend, int index, size_t count);

}  // namespace lockstep::gpu

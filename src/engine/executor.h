// Runs the measurements that a plan puts on one unit: the CPU, or one GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "engine/steps.h"
#include "lockstep/picture.h"
#include "lockstep/scorer.h"

namespace lockstep {

class Executor {
 public:
  // The destructor waits for any work that still writes sums.
  virtual ~Executor() = default;

  // Returns how many frames the caller should keep in flight.
  virtual size_t depth() const = 0;

  // Returns the pool of host pictures that reach this unit fastest.
  virtual const PicturePool& pictures() const = 0;

  // Starts measuring a frame. `sums` is the buffer for all of the frame's sums, and must stay valid until the
  // frame is finished. It is null for a frame that is only needed as history for later ones.
  virtual void start(uint32_t index, const Picture& reference, std::span<const Picture> distorted,
                     std::byte* sums) = 0;

  // Returns once the sums of the oldest unfinished frame are written.
  virtual void finish_oldest() = 0;
};

std::unique_ptr<Executor> make_cpu_executor(const Plan::Steps& steps, const ScorerSettings& settings);
std::unique_ptr<Executor> make_gpu_executor(const Plan::Steps& steps, const DeviceHandle& device,
                                            const ScorerSettings& settings);

// Converts each frame as the plan says, and hands it to `units`.
std::unique_ptr<Executor> make_converting_executor(const Plan::Steps& steps,
                                                   std::vector<std::unique_ptr<Executor>> units,
                                                   const ScorerSettings& settings);

}  // namespace lockstep

// Changes the size, chroma format, range and depth of pictures in one step, in integers. The plain
// definition, the SIMD path and the GPU kernel give the same bits. docs/scaler.md has the definition.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/dialect.h"
#include "gpu/repack.h"
#include "lockstep/picture.h"
#include "scale/taps.h"
#include "simd/target.h"

namespace lockstep::scale {

#include "scale/rounding.params"

#include "scale/arithmetic.kernel"

struct Change {
  Format from;
  Format to;
  Filter filter = Filter::kBicubic;
  bool from_full_range = false;
  bool to_full_range = false;

  // Where only the depth rises, luma's new bits repeat its top ones, so that full-range white stays white.
  bool repeat_top_bits = false;

  // If this is set, a result of 8 bits from a deeper source is dithered. Pictures made from RGB are rounded
  // instead.
  bool dithers = true;

  // Returns false if samples are only shifted to a greater depth, or if grey only gets neutral chroma.
  bool resamples() const;

  // A great reduction gives a GPU few threads with long loops, which Mesa's software driver cuts short at
  // 65,535 turns.
  bool shrinks_greatly() const;

  bool operator==(const Change&) const = default;
};

// How one plane of the result is made. Chroma is read and written in its stored size, as FFmpeg does.
struct PlaneScaling {
  PlaneScaling(const Change& change, int plane);

  int source_plane = 0;
  Taps across;
  Taps down;
  Rounding rounding{};
  // The bias, which rounds or dithers, is tiled over the result.
  std::array<int32_t, size_t{kDitherSide} * kDitherSide> bias{};
  bool only_shifts = false;
};

void scale_plain(const PlaneScaling& scaling, const Plane& from, const Plane& to);

// Several threads may run one scaler at the same time.
class CpuScaler {
 public:
  // `planes` is 1 for luma alone.
  CpuScaler(const Change& change, int planes, simd::Target target);

  // Both pictures must lie on the host.
  void run(const Picture& from, const Picture& to) const;

  class Kernel {
   public:
    virtual ~Kernel() = default;
    virtual void run(const Plane& from, const Plane& to) const = 0;
  };

 private:
  // Each plane of the result has the index of its source plane, and its kernel.
  std::vector<std::pair<int, std::unique_ptr<Kernel>>> planes_;
};

class GpuScaler {
 public:
  GpuScaler(gpu::Device& device, const Change& change, int planes);

  // Adds the dispatches, of stage 0, that fill a picture of a device pool. The source's samples lie `shift`
  // bits up in their words.
  void encode(std::span<const gpu::Component> from, int shift, const Picture& to,
              std::vector<gpu::Dispatch>& dispatches) const;

 private:
  struct PlaneTables {
    PlaneScaling scaling;
    // These are the tables' offsets in `tables_`, in the order of the kernel's arguments.
    std::array<size_t, 5> offsets;
  };

  const gpu::Kernel& kernel_;
  std::vector<PlaneTables> planes_;
  std::unique_ptr<gpu::Buffer> tables_;
};

}  // namespace lockstep::scale

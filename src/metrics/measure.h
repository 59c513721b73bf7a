// A measure turns pixels into sums, and does nothing else. It is a struct M with:
//
//   Shared    requests with an equal Shared run as one pass...
//   Variant   ...whose last stage runs once per distinct Variant. Both have operator==.
//   Sums      what one picture pair gives for one Variant: plain data without padding
//
//   static Reads reads(const Shared&);
//   static Sums plain(const Shared&, const Variant&, const Picture& reference, const Picture& other);
//     (with Reads::pairs, the earlier reference and the earlier other follow; with Reads::history, both
//     pictures are spans that go back in time)
//   static std::unique_ptr<CpuKernel<M>> cpu(const Job<M>&, simd::Target);
//   static std::unique_ptr<GpuProgram<M>> gpu(const Job<M>&, gpu::Resources&);
//
// A measure never sees a metric's options, so an option that is in neither Shared nor Variant acts on the
// host alone and cannot differ between back ends.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "gpu/program.h"
#include "lockstep/picture.h"
#include "simd/target.h"

namespace lockstep {

struct Reads {
  bool chroma = false;
  int lag = 0;  // 0: the "others" are the distorted pictures; n: the one other is the reference n frames back

  // With a lag, the others are then the distorted pictures, the earlier reference and the earlier distorted
  // pictures, in that order.
  bool pairs = false;

  // Without a lag, this many earlier frames follow the distorted pictures, newest first. Each is its
  // reference and then its distorted pictures. Frames before the clip's first equal the first.
  int history = 0;

  bool distorted() const { return lag == 0 || pairs; }
  int reach() const { return lag + history; }
};

// For a measure with a history: a picture of the frame that is `age` frames back. The reference is video 0,
// and there are `distorted` more.
template <class View>
const View& picture_at(int video, int age, int distorted, const View& reference,
                       std::span<const View> others) {
  const int place = age * (distorted + 1) + video;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a frame's pictures outlive its measuring.
  return place == 0 ? reference : others[place - 1];
}

struct NoVariant {
  bool operator==(const NoVariant&) const = default;
};

template <class M>
struct Job {
  Format format;
  typename M::Shared shared;
  std::vector<typename M::Variant> variants;
  int others = 1;

  // Where a result belongs in the span of Sums.
  size_t slot(size_t other, size_t variant) const { return other * variants.size() + variant; }
  size_t slots() const { return others * variants.size(); }
};

// One per worker thread, so it may keep scratch memory.
template <class M>
class CpuKernel {
 public:
  virtual ~CpuKernel() = default;

  // `sums` starts as zeros. It must not allocate, and must read nothing outside the rows of the planes.
  virtual void run(const Picture& reference, std::span<const Picture> others,
                   std::span<typename M::Sums> sums) = 0;
};

// One per Scorer.
template <class M>
class GpuProgram {
 public:
  virtual ~GpuProgram() = default;
  virtual void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
                      gpu::Encoder& encoder) const = 0;

  // `sums` starts as zeros.
  virtual void collect(const gpu::Results& results, std::span<typename M::Sums> sums) const = 0;
};

}  // namespace lockstep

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
  // With a lag of 0, a measure's `others` are the distorted pictures. With a lag of n, the only other picture
  // is the reference of n frames earlier.
  int lag = 0;

  // If this is set together with a lag, the others are the distorted pictures, the earlier reference and the
  // earlier distorted pictures, in that order.
  bool pairs = false;

  // Without a lag, this many earlier frames follow the distorted pictures, newest first. Each frame gives its
  // reference and then its distorted pictures. The clip's first frame stands in for frames before it.
  int history = 0;

  bool distorted() const { return lag == 0 || pairs; }
  int reach() const { return lag + history; }
};

// Finds the picture of a video `age` frames back, for a measure with a history. Video 0 is the reference, and
// videos 1 to `distorted` are the distorted ones.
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

  // Returns the index of a result in the span of Sums.
  size_t slot(size_t other, size_t variant) const { return other * variants.size() + variant; }
  size_t slots() const { return others * variants.size(); }
};

// A measure's SIMD code. Each worker thread has its own instance, which may therefore keep scratch memory.
template <class M>
class CpuKernel {
 public:
  virtual ~CpuKernel() = default;

  // `sums` starts as zeros. The function must not allocate, and must read nothing outside the rows of the
  // planes.
  virtual void run(const Picture& reference, std::span<const Picture> others,
                   std::span<typename M::Sums> sums) = 0;
};

// The host side of a measure's GPU code. Each Scorer has one instance.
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

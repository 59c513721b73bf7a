// Helpers for measures that compare each distorted picture with the reference on its own, and need no
// variants.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "core/arithmetic.h"
#include "core/dialect.h"
#include "metrics/measure.h"

namespace lockstep {

// The base of a measure without settings.
struct LumaMeasure {
  using Shared = NoVariant;
  using Variant = NoVariant;
  static Reads reads(const Shared& /*shared*/) { return {}; }
};

// The base of a measure of any one plane.
struct PlaneMeasure {
  struct Shared {
    int plane = 0;
    bool operator==(const Shared&) const = default;
  };
  using Variant = NoVariant;
  static Reads reads(const Shared& shared) { return {.chroma = shared.plane > 0}; }
};

// A CPU kernel that measures one pair at a time, and gives every variant the same sums.
template <class M>
class PairKernel : public CpuKernel<M> {
 public:
  void run(const Picture& reference, std::span<const Picture> others,
           std::span<typename M::Sums> sums) final {
    const size_t variants = sums.size() / others.size();
    for (size_t i = 0; i < others.size(); ++i)
      std::ranges::fill(sums.subspan(i * variants, variants), measure(reference, others[i]));
  }

 private:
  virtual typename M::Sums measure(const Picture& reference, const Picture& distorted) = 0;
};

namespace pair {
#include "metrics/pair.params"

inline double from_units(int64_t total) { return static_cast<double>(total) / kTotalUnits; }

// Describes a kernel with the arguments of pair.params, which turns one plane of two pictures into a few
// totals.
struct Launch {
  const gpu::KernelSet& set;
  std::string_view variant;
  int plane = 0;
  gpu::Groups groups;
  int totals = 1;
  std::span<const std::byte> table;
};

template <class M>
class Program final : public GpuProgram<M> {
  static_assert(std::is_same_v<typename M::Variant, NoVariant>,
                "there is one set of totals for each picture");

 public:
  using ToSums = typename M::Sums (*)(std::span<const int64_t> totals);

  Program(const Job<M>& job, gpu::Resources& resources, const Launch& launch, ToSums to_sums)
      : format_(job.format),
        plane_(launch.plane),
        groups_(launch.groups),
        count_(launch.totals),
        to_sums_(to_sums),
        kernel_(resources.kernel(launch.set, launch.variant)),
        totals_(resources.results(job.others * count_ * sizeof(int64_t))),
        table_(resources.constants(launch.table)) {}

  void encode(const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
              gpu::Encoder& encoder) const override {
    const gpu::PlaneView& wanted = reference.at(plane_);
    for (size_t i = 0; i < others.size(); ++i) {
      const gpu::PlaneView& got = others[i].at(plane_);
      encoder.dispatch(0, kernel_, groups_,
                       Params{wanted.data, got.data, encoder.address(totals_) + i * count_ * sizeof(int64_t),
                              encoder.address(table_), wanted.pitch, got.pitch, format_.plane_width(plane_),
                              format_.plane_height(plane_), format_.depth});
    }
  }

  void collect(const gpu::Results& results, std::span<typename M::Sums> sums) const override {
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = to_sums_(results.read<int64_t>(totals_).subspan(i * count_, count_));
  }

 private:
  Format format_;
  int plane_;
  gpu::Groups groups_;
  size_t count_;
  ToSums to_sums_;
  const gpu::Kernel& kernel_;
  gpu::Region totals_;
  gpu::Region table_;
};
}  // namespace pair

// Makes a program that runs one dispatch for each distorted picture.
template <class M>
std::unique_ptr<GpuProgram<M>> pair_program(const Job<M>& job, gpu::Resources& resources,
                                            const pair::Launch& launch,
                                            typename pair::Program<M>::ToSums to_sums) {
  return std::make_unique<pair::Program<M>>(job, resources, launch, to_sums);
}

}  // namespace lockstep

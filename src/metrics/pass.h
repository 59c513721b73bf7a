// A measure with its type erased: what the engine schedules.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "metrics/measure.h"

namespace lockstep {

class Pass {
 public:
  using CpuRun = std::function<void(const Picture&, std::span<const Picture>, std::byte* sums)>;
  struct GpuRun {
    std::function<void(const gpu::PictureView&, std::span<const gpu::PictureView>, gpu::Encoder&)> encode;
    std::function<void(const gpu::Results&, std::byte* sums)> collect;
  };

  virtual ~Pass() = default;
  virtual Reads reads() const = 0;
  virtual size_t sums_bytes() const = 0;
  virtual size_t sums_offset(int distorted, int variant) const = 0;

  // Returns whether both passes give the same sums for a pair of pictures.
  virtual bool measures_alike(const Pass& other) const = 0;
  // Returns a copy of this pass for another number of distorted videos.
  virtual std::unique_ptr<Pass> for_videos(int distorted) const = 0;

  virtual CpuRun on_cpu(simd::Target target) const = 0;
  virtual GpuRun on_gpu(gpu::Resources& resources) const = 0;
};

template <class M>
class PassOf final : public Pass {
  using Sums = typename M::Sums;
  static_assert(std::is_trivially_copyable_v<Sums> && alignof(Sums) <= 8);

 public:
  PassOf(const Format& format, const typename M::Shared& shared, int distorted)
      : job_{format, shared, {}, M::reads(shared).distorted() ? distorted : 1} {}

  const typename M::Shared& shared() const { return job_.shared; }

  int add_variant(const typename M::Variant& variant) {
    const auto index = std::find(job_.variants.begin(), job_.variants.end(), variant) - job_.variants.begin();
    if (index == std::ssize(job_.variants)) job_.variants.push_back(variant);
    return static_cast<int>(index);
  }

  Reads reads() const override { return M::reads(job_.shared); }
  size_t sums_bytes() const override { return job_.slots() * length() * sizeof(Sums); }

  size_t sums_offset(int distorted, int variant) const override {
    return job_.slot(reads().distorted() ? distorted : 0, variant) * length() * sizeof(Sums);
  }

  bool measures_alike(const Pass& other) const override {
    const auto* typed = dynamic_cast<const PassOf*>(&other);
    return typed != nullptr && typed->job_.format == job_.format && typed->job_.shared == job_.shared &&
           typed->job_.variants == job_.variants;
  }

  std::unique_ptr<Pass> for_videos(int distorted) const override {
    auto pass = std::make_unique<PassOf>(job_.format, job_.shared, distorted);
    pass->job_.variants = job_.variants;
    return pass;
  }

  CpuRun on_cpu(simd::Target target) const override {
    if (target == simd::Target::kPlain) {
      return [this](const Picture& reference, std::span<const Picture> others, std::byte* sums) {
        for (int other = 0; other < job_.others; ++other) {
          for (size_t variant = 0; variant < job_.variants.size(); ++variant) {
            plain(job_.variants[variant], reference, others, other,
                  typed(sums).subspan(job_.slot(other, variant) * length(), length()));
          }
        }
      };
    }
    const std::shared_ptr<CpuKernel<M>> kernel = M::cpu(job_, target);
    return [this, kernel](const Picture& reference, std::span<const Picture> others, std::byte* sums) {
      kernel->run(reference, others, typed(sums));
    };
  }

  GpuRun on_gpu(gpu::Resources& resources) const override {
    const std::shared_ptr<const GpuProgram<M>> program = M::gpu(job_, resources);
    return {[program](const gpu::PictureView& reference, std::span<const gpu::PictureView> others,
                      gpu::Encoder& encoder) { program->encode(reference, others, encoder); },
            [this, program](const gpu::Results& results, std::byte* sums) {
              program->collect(results, typed(sums));
            }};
  }

 private:
  // A measure whose result is a whole map has a `length`, which counts its Sums, and its `plain` fills a
  // span.
  static constexpr bool kGivesArray = requires(const typename M::Shared& shared) { M::length(shared); };

  size_t length() const {
    if constexpr (kGivesArray) return M::length(job_.shared);
    return 1;
  }

  void plain(const typename M::Variant& variant, const Picture& reference, std::span<const Picture> others,
             int other, std::span<Sums> out) const {
    if constexpr (kGivesArray) {
      M::plain(job_.shared, variant, reference, others[other], out);
    } else if constexpr (requires { M::plain(job_.shared, variant, others, others); }) {
      std::vector<Picture> references;
      std::vector<Picture> distorted;
      for (int age = 0; age <= reads().history; ++age) {
        references.push_back(picture_at(/*video=*/0, age, job_.others, reference, others));
        distorted.push_back(picture_at(1 + other, age, job_.others, reference, others));
      }
      out[0] = M::plain(job_.shared, variant, references, distorted);
    } else if constexpr (requires { M::plain(job_.shared, variant, reference, reference); }) {
      out[0] = M::plain(job_.shared, variant, reference, others[other]);
    } else {
      const std::span<const Picture> earlier = others.subspan(job_.others);
      out[0] = M::plain(job_.shared, variant, reference, others[other], earlier[0], earlier[1 + other]);
    }
  }

  std::span<Sums> typed(std::byte* sums) const {
    return {reinterpret_cast<Sums*>(sums), job_.slots() * length()};
  }

  Job<M> job_;
};

}  // namespace lockstep

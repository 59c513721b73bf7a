#include "lockstep/scorer.h"

#include <algorithm>
#include <deque>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "engine/executor.h"
#include "engine/pace.h"
#include "engine/sample_range.h"
#include "engine/score_writer.h"

namespace lockstep {

class Scorer::Stream {
 public:
  Stream(const Plan& plan, std::span<ScoreTable* const> tables, const ScorerSettings& settings)
      : plan_(plan),
        steps_(plan_.steps()),
        on_sums_(settings.on_sums),
        chunk_start_(settings.chunk_start),
        first_(chunk_start_ ? *chunk_start_ - std::min<uint32_t>(*chunk_start_, plan.lead_in()) : 0),
        writer_(steps_, tables) {
    if (!chunk_start_ && std::ssize(tables) != steps_.distorted) {
      fail("the plan is for {} distorted videos, but there are {} score tables", steps_.distorted,
           tables.size());
    }
    if (settings.check_samples) sample_range_.emplace(steps_.planes, caller_sets_pace(plan_));
    std::vector<DeviceHandle> devices;
    for (const auto& measurement : steps_.measurements) {
      if (std::ranges::count(devices, measurement.device) == 0) devices.push_back(measurement.device);
    }
    // GPUs come first, so that they are already working while the calling thread does the CPU's share.
    for (const DeviceHandle& device : devices) {
      if (device) executors_.push_back(make_gpu_executor(steps_, device, settings));
    }
    if (executors_.size() < devices.size() || devices.empty()) {
      executors_.push_back(make_cpu_executor(steps_, settings));
    }
    if (steps_.conversion) {
      auto converting = make_converting_executor(steps_, std::exchange(executors_, {}), settings);
      executors_.push_back(std::move(converting));
    }
    for (const auto& executor : executors_) depth_ = std::max(depth_, executor->depth());
  }

  const PicturePool& pictures() const { return executors_.front()->pictures(); }

  void push(uint32_t index, const Picture& reference, std::span<const Picture> distorted) {
    rethrow_failure();
    check_frame(index, reference, distorted);
    if (sample_range_) sample_range_->check(index, reference, distorted);
    keeping_failure([&] {
      if (depth_ > 0 && in_flight_.size() == depth_) finish_oldest();
      FrameSums& frame = in_flight_.emplace_back(
          FrameSums{index, std::vector<uint64_t>(steps_.sums_bytes / sizeof(uint64_t))});
      auto* const sums = is_lead_in(index) ? nullptr : reinterpret_cast<std::byte*>(frame.words.data());
      for (const auto& executor : executors_) executor->start(index, reference, distorted, sums);
      ++pushed_;
      if (!steps_.needs_neighbours) seen_.set(index, 0);
      if (depth_ == 0) finish_oldest();
    });
  }

  void wait_for(uint32_t index) {
    keeping_failure([&] {
      const uint64_t last = uint64_t{index} + steps_.lookahead;
      while (std::ranges::any_of(in_flight_, [&](const FrameSums& frame) { return frame.index <= last; })) {
        finish_oldest();
      }
    });
  }

  void leap_to(uint32_t chunk_start) {
    if (!chunk_start_) fail("only a stream with a chunk_start can leap; set ScorerSettings::chunk_start");
    wait_for(UINT32_MAX);
    chunk_start_ = chunk_start;
    first_ = chunk_start - std::min<uint32_t>(chunk_start, plan_.lead_in());
    pushed_ = 0;
    seen_ = {"", ""};
  }

  void end_video(int video) {
    if (video < 0 || video >= steps_.distorted) fail("the plan has no distorted video {}", video);
    keeping_failure([&] {
      while (!in_flight_.empty()) finish_oldest();
      if (!chunk_start_) writer_.end_video(video);
    });
  }

  void flush() {
    if (flushed_) return;
    keeping_failure([&] {
      while (!in_flight_.empty()) finish_oldest();
      writer_.flush();
      flushed_ = true;
    });
  }

 private:
  bool is_lead_in(uint32_t index) const { return index < chunk_start_.value_or(0); }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  template <class Work>
  void keeping_failure(Work work) {
    rethrow_failure();
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  void check_frame(uint32_t index, const Picture& reference, std::span<const Picture> distorted) const {
    if (flushed_) fail("frame {} comes after the end of the stream", index);
    if (steps_.needs_neighbours && index != first_ + pushed_) {
      fail("frame {} came where frame {} was due; temporal metrics need every frame, in order from {}", index,
           first_ + pushed_, first_);
    }
    if (seen_.get(index)) fail("frame {} was given twice", index);
    if (std::ssize(distorted) != steps_.distorted) {
      fail("frame {} has {} distorted pictures, not {}", index, distorted.size(), steps_.distorted);
    }
    check_picture(index, "reference", reference, steps_.sources[0]);
    for (size_t i = 0; i < distorted.size(); ++i)
      check_picture(index, "distorted", distorted[i], steps_.sources[1 + i]);
  }

  void check_picture(uint32_t index, std::string_view role, const Picture& picture,
                     const Format& format) const {
    if (!picture) fail("frame {}: the {} picture is empty", index, role);
    if (picture.format() != format) {
      fail("frame {}: the {} picture is {}, not {}", index, role, picture.format().describe(),
           format.describe());
    }
    for (int p = 0; p < steps_.planes; ++p) {
      const Plane& plane = picture.plane(p);
      if (plane.data == nullptr)
        fail("frame {}: a metric needs chroma, which the {} picture lacks", index, role);
      if (std::abs(plane.pitch) < ptrdiff_t{format.plane_width(p)} * format.sample_bytes()) {
        fail("frame {}: the pitch of plane {} of the {} picture is less than its width", index, p, role);
      }
    }
  }

  void finish_oldest() {
    for (const auto& executor : executors_) executor->finish_oldest();
    FrameSums frame = std::move(in_flight_.front());
    in_flight_.pop_front();
    if (on_sums_ && !is_lead_in(frame.index)) on_sums_(frame.index, std::as_bytes(std::span(frame.words)));
    if (!chunk_start_) writer_.add(std::move(frame));
  }

  Plan plan_;
  const Plan::Steps& steps_;
  decltype(ScorerSettings::on_sums) on_sums_;
  std::optional<uint32_t> chunk_start_;
  // The first frame pushed must have this index.
  uint32_t first_;
  ScoreWriter writer_;
  std::optional<SampleRangeCheck> sample_range_;
  size_t depth_ = 0;
  uint64_t pushed_ = 0;
  // Records the indices pushed so far, if the plan allows frames in any order.
  Column seen_{"", ""};
  bool flushed_ = false;
  std::exception_ptr failure_;
  std::deque<FrameSums> in_flight_;
  // The executors are declared last, so that they stop before in_flight_, which they write into, is
  // destroyed.
  std::vector<std::unique_ptr<Executor>> executors_;
};

Scorer::Scorer(const Plan& plan, std::span<ScoreTable> tables, const ScorerSettings& settings)
    : Scorer(plan, addresses(tables), settings) {}

Scorer::Scorer(const Plan& plan, std::span<ScoreTable* const> tables, const ScorerSettings& settings)
    : stream_(std::make_unique<Stream>(plan, tables, settings)) {}

Scorer::~Scorer() = default;

const PicturePool& Scorer::pictures() const { return stream_->pictures(); }

void Scorer::push(uint32_t index, const Picture& reference, std::span<const Picture> distorted) {
  stream_->push(index, reference, distorted);
}

void Scorer::wait_for(uint32_t index) { stream_->wait_for(index); }

void Scorer::leap_to(uint32_t chunk_start) { stream_->leap_to(chunk_start); }

void Scorer::end_video(int video) { stream_->end_video(video); }

void Scorer::flush() { stream_->flush(); }

}  // namespace lockstep

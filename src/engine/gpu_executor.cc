// Frames are gathered into batches. A batch is one submission on its own lane, and several are in flight: the
// small kernels of one then run beside the large ones of another, and the host pays per batch, not per frame.
#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "core/arithmetic.h"
#include "core/out_of_range.h"
#include "engine/executor.h"
#include "engine/unit_work.h"
#include "gpu/program.h"
#include "gpu/range_check.h"
#include "gpu/transfer.h"

namespace lockstep {
namespace {

using gpu::Region;

constexpr int64_t kSubmissionsInFlight = 6;
constexpr size_t kLightBatchesRunningAtOnce = 2;
constexpr size_t kScratchInFlight = size_t{2} << 30;
constexpr int64_t kSamplesPerSubmission = int64_t{8} * 1920 * 1088;
constexpr int64_t kMaxFramesPerSubmission = 8;

// A metric that keeps whole planes of floats gets fewer frames in flight, so that it fits a small GPU.
int64_t frames_that_fit(const gpu::Resources& resources) {
  return static_cast<int64_t>(kScratchInFlight / (resources.bytes(Region::kScratch) + 1));
}

int64_t most_submissions(const ScorerSettings& settings) {
  return settings.submissions_in_flight > 0 ? settings.submissions_in_flight : kSubmissionsInFlight;
}

size_t frames_per_submission(const Plan::Steps& steps, const ScorerSettings& settings,
                             const gpu::Resources& resources) {
  if (settings.frames_per_submission > 0) return settings.frames_per_submission;
  const int64_t samples = int64_t{steps.format.width} * steps.format.height * steps.distorted;
  return std::clamp(std::min(kSamplesPerSubmission / samples,
                             divide_up(frames_that_fit(resources), most_submissions(settings))),
                    int64_t{1}, kMaxFramesPerSubmission);
}

size_t submissions_in_flight(const ScorerSettings& settings, const gpu::Resources& resources,
                             size_t frames_in_each) {
  return std::clamp(frames_that_fit(resources) / static_cast<int64_t>(frames_in_each), int64_t{1},
                    most_submissions(settings));
}

// If all batches ran at once they would end at once, and the GPU would stand idle until more were submitted.
// A metric with so much scratch memory that few frames are in flight is the exception: it needs them all to
// fill the GPU.
size_t batches_running_at_once(const gpu::Resources& resources, size_t frames_in_each, size_t batches) {
  const bool is_light = frames_that_fit(resources) > static_cast<int64_t>(2 * frames_in_each * batches);
  return is_light ? kLightBatchesRunningAtOnce : batches;
}

std::vector<Pass::GpuRun> make_programs(const UnitWork& work, gpu::Resources& resources) {
  std::vector<Pass::GpuRun> programs;
  for (const auto* measurement : work.measurements())
    programs.push_back(measurement->pass->on_gpu(resources));
  return programs;
}

std::optional<gpu::RangeCheck> make_range_check(const Format& format, int planes,
                                                const ScorerSettings& settings, gpu::Resources& resources) {
  if (!settings.check_samples || !has_spare_bits(format)) return std::nullopt;
  return gpu::RangeCheck(resources, format, planes);
}

gpu::PictureView view_of(const Picture& picture) {
  gpu::PictureView view;
  for (int plane = 0; plane < 3; ++plane) {
    view.at(plane) = {reinterpret_cast<Address>(picture.plane(plane).data),
                      static_cast<int>(picture.plane(plane).pitch), picture.has_odd_chroma()};
  }
  return view;
}

class GpuExecutor final : public Executor {
 public:
  GpuExecutor(const Plan::Steps& steps, const DeviceHandle& device, const ScorerSettings& settings)
      : steps_(steps),
        device_(device),
        work_(steps, device),
        resources_(*device),
        programs_(make_programs(work_, resources_)),
        range_check_(make_range_check(steps.format, work_.planes(), settings, resources_)),
        capacity_(frames_per_submission(steps, settings, resources_)),
        pictures_(gpu::picture_pool(device, gpu::Memory::kPinned, steps.format, steps.planes)),
        uploader_(device, steps.format, work_.planes()),
        batches_(submissions_in_flight(settings, resources_, capacity_)) {
    if (!resources_.constant_values().empty())
      constants_ = gpu::upload(*device, resources_.constant_values());
  }

  size_t depth() const override { return capacity_ * batches_.size(); }
  const PicturePool& pictures() const override { return pictures_; }

  void start(uint32_t index, const Picture& reference, std::span<const Picture> distorted,
             std::byte* sums) override {
    if (open_batch().frames.size() == capacity_ && !open_batch().submitted) submit_open_batch();
    Batch& batch = open_batch();
    if (batch.submitted) collect_oldest_batch();
    if (!batch.lane) allocate(batch);

    const Frame frame{index, sums};
    if (work_.reads_reference(index)) encode(batch, frame, reference, distorted);
    batch.frames.push_back(frame);
    // A full batch whose copies into pinned memory may still be running is submitted with the next frame
    // instead, so that the caller does not wait for them.
    if (batch.frames.size() == capacity_ && batch.uploads.staging.empty()) submit_open_batch();
  }

  void finish_oldest() override {
    if (collected_frames_ == 0) {
      if (!batches_[oldest_].submitted) submit_open_batch();
      collect_oldest_batch();
    }
    --collected_frames_;
  }

 private:
  struct Frame {
    uint32_t index;
    std::byte* sums;
  };

  struct Batch {
    // Holds the results of all frames, then their zeroed regions, their scratch memory and their arguments.
    std::unique_ptr<gpu::Buffer> memory;
    std::unique_ptr<gpu::Buffer> results;
    // The host writes the arguments here for upload. It is null if no program has any.
    std::unique_ptr<gpu::Buffer> arguments;
    std::vector<Frame> frames;
    gpu::Uploads uploads;
    gpu::Submission submission;
    bool submitted = false;
    // This future is valid while the collector thread is responsible for the batch.
    std::future<void> collected;
    // The lane is declared last, so that its destructor waits for the GPU before any buffer is freed.
    std::unique_ptr<gpu::Lane> lane;
  };

  Batch& open_batch() { return batches_[open_]; }
  size_t batch_bytes(Region::Kind kind) const { return capacity_ * resources_.bytes(kind); }
  size_t cleared_bytes() const { return batch_bytes(Region::kResults) + batch_bytes(Region::kZeroed); }
  size_t arguments_offset() const { return cleared_bytes() + batch_bytes(Region::kScratch); }
  bool runs(const UnitWork::Measurement& measurement, const Frame& frame) const {
    return frame.sums != nullptr && steps_.runs(measurement, frame.index);
  }

  void allocate(Batch& batch) {
    batch.memory =
        device_->allocate(arguments_offset() + batch_bytes(Region::kArguments), gpu::Memory::kDevice);
    batch.results = device_->allocate(batch_bytes(Region::kResults), gpu::Memory::kPinned);
    if (batch_bytes(Region::kArguments) > 0)
      batch.arguments = device_->allocate(batch_bytes(Region::kArguments), gpu::Memory::kPinned);
    const size_t index = &batch - batches_.data();
    const size_t running = batches_running_at_once(resources_, capacity_, batches_.size());
    batch.lane =
        index < running ? device_->make_lane() : device_->make_lane_behind(*batches_[index - running].lane);
  }

  gpu::Encoder encoder_for_next_frame(Batch& batch) const {
    const auto place = [&](Region::Kind kind, size_t start) {
      return batch.memory->address() + start + batch.frames.size() * resources_.bytes(kind);
    };
    std::array<Address, Region::kKinds> bases{};
    bases[Region::kResults] = place(Region::kResults, 0);
    bases[Region::kZeroed] = place(Region::kZeroed, batch_bytes(Region::kResults));
    bases[Region::kScratch] = place(Region::kScratch, cleared_bytes());
    bases[Region::kConstants] = constants_ ? constants_->address() : 0;
    bases[Region::kArguments] = place(Region::kArguments, arguments_offset());
    const size_t used = batch.frames.size() * resources_.bytes(Region::kArguments);
    return {batch.submission.dispatches, bases, batch.arguments ? batch.arguments->data() + used : nullptr};
  }

  void encode(Batch& batch, const Frame& frame, const Picture& reference,
              std::span<const Picture> distorted) {
    const Picture device_reference = uploader_.on_device(reference, batch.uploads);
    std::vector<Picture> device_distorted;
    if (work_.reads_distorted(frame.index)) {
      for (const Picture& picture : distorted) {
        device_distorted.push_back(uploader_.on_device(picture, batch.uploads));
      }
    }
    gpu::Encoder encoder = encoder_for_next_frame(batch);
    if (range_check_) {
      if (!reference.on_host())
        range_check_->encode(view_of(device_reference), /*is_reference=*/true, encoder);
      for (size_t i = 0; i < device_distorted.size(); ++i) {
        if (!distorted[i].on_host())
          range_check_->encode(view_of(device_distorted[i]), /*is_reference=*/false, encoder);
      }
    }
    for (size_t i = 0; i < programs_.size(); ++i) {
      const UnitWork::Measurement& measurement = *work_.measurements()[i];
      if (!runs(measurement, frame)) continue;
      other_views_.clear();
      if (measurement.reads.reach() == 0 && measurement.videos.empty()) {
        for (const Picture& picture : device_distorted) other_views_.push_back(view_of(picture));
      } else {
        for (Picture& picture :
             work_.others_of(measurement, frame.index, device_reference, device_distorted)) {
          other_views_.push_back(view_of(batch.uploads.held.emplace_back(std::move(picture))));
        }
      }
      programs_[i].encode(view_of(device_reference), other_views_, encoder);
    }
    work_.remember(device_reference, device_distorted);
  }

  void submit_open_batch() {
    Batch& batch = open_batch();
    for (std::future<void>& copy : batch.uploads.staging) copy.get();
    batch.uploads.staging.clear();

    gpu::Submission& submission = batch.submission;
    submission.uploads.swap(batch.uploads.copies);
    if (batch.arguments) {
      submission.uploads.push_back(
          {{batch.arguments.get(), 0, batch.frames.size() * resources_.bytes(Region::kArguments)},
           batch.memory.get(),
           arguments_offset()});
    }
    submission.clear = {batch.memory.get(), 0, cleared_bytes()};
    submission.downloads = {
        {{batch.memory.get(), 0, batch.frames.size() * resources_.bytes(Region::kResults)},
         batch.results.get()}};
    // Sorting puts dispatches of one kernel and size side by side, where a back end may launch them as one.
    std::ranges::sort(submission.dispatches, {}, [](const gpu::Dispatch& dispatch) {
      return std::tuple(dispatch.stage, dispatch.kernel, dispatch.groups.x, dispatch.groups.y);
    });
    batch.lane->submit(submission);
    batch.submitted = true;
    // At thousands of frames a second the calling thread is the bottleneck, so another thread collects the
    // sums of full batches.
    if (capacity_ > 1 && batch.frames.size() == capacity_)
      batch.collected = collector_.run([this, &batch](unsigned /*worker*/) { wait_and_collect(batch); });
    open_ = (open_ + 1) % batches_.size();
  }

  void wait_and_collect(const Batch& batch) const {
    batch.lane->wait();
    const std::byte* results = batch.results->data();
    for (const Frame& frame : batch.frames) {
      if (range_check_) range_check_->throw_if_found(gpu::Results(results), frame.index);
      for (size_t i = 0; i < programs_.size(); ++i) {
        const UnitWork::Measurement& measurement = *work_.measurements()[i];
        if (runs(measurement, frame)) {
          programs_[i].collect(gpu::Results(results), frame.sums + measurement.offset);
        }
      }
      results += resources_.bytes(Region::kResults);
    }
  }

  void collect_oldest_batch() {
    Batch& batch = batches_[oldest_];
    batch.collected.valid() ? batch.collected.get() : wait_and_collect(batch);
    collected_frames_ += batch.frames.size();
    batch.frames.clear();
    batch.uploads.held.clear();
    batch.submission.uploads.clear();
    batch.submission.dispatches.clear();
    batch.submitted = false;
    oldest_ = (oldest_ + 1) % batches_.size();
  }

  const Plan::Steps& steps_;
  DeviceHandle device_;
  UnitWork work_;
  gpu::Resources resources_;
  std::vector<Pass::GpuRun> programs_;
  std::optional<gpu::RangeCheck> range_check_;
  size_t capacity_;
  PicturePool pictures_;
  gpu::Uploader uploader_;
  std::unique_ptr<gpu::Buffer> constants_;
  std::vector<gpu::PictureView> other_views_;
  size_t open_ = 0;
  size_t oldest_ = 0;
  // Counts the frames whose sums are written, but which finish_oldest has not yet returned for.
  size_t collected_frames_ = 0;
  // The batches form a ring. They are declared here so that the GPU is waited for before the members above
  // are freed.
  std::vector<Batch> batches_;
  // The pool is declared last, so that its thread stops before anything it uses is destroyed.
  ThreadPool collector_{1};
};

}  // namespace

std::unique_ptr<Executor> make_gpu_executor(const Plan::Steps& steps, const DeviceHandle& device,
                                            const ScorerSettings& settings) {
  return std::make_unique<GpuExecutor>(steps, device, settings);
}

}  // namespace lockstep

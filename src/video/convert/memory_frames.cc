#include "video/convert/memory_frames.h"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>

#include "gpu/transfer.h"
#include "video/convert/device_thumbnails.h"

namespace lockstep::video {
namespace {

class MemoryFrames final : public Stage {
 public:
  MemoryFrames(std::unique_ptr<Source> source, const Recipe& recipe)
      : Stage(std::move(source)), format_(info().format), batch_frames_(most_batch_frames()) {
    // If FFmpeg's filters follow, they get RGB. Otherwise YUV is made here, at a greater depth if it will be
    // resampled.
    if (!info().rgb || recipe.filtered) return;
    matrix_ = scale::rgb_matrix(matrix_family(recipe.matrix));
    format_.depth = recipe.resampled ? scale::precise_depth(format_.depth) : recipe.format.depth;
  }

  void start(const Destination& destination) override {
    destination_ = destination;
    destination_.chroma |= destination.thumbnails;
    upstream().start(destination_);
  }

  std::optional<Frame> next(const WarningSink& report) override {
    if (batch_.empty()) read_batch(report);
    if (batch_.empty()) return std::nullopt;
    Entry entry = std::move(batch_.front());
    batch_.pop_front();
    if (!on_device()) {
      if (entry.rgb) convert_on_host(entry.rgb, entry.frame);
      return std::move(entry.frame);
    }
    if (entry.rgb && entry.rgb->judge) entry.rgb->judge(entry.slot->converter.value().census());
    if (entry.slot->thumbnails) entry.slot->thumbnails->give_to(entry.frame);
    if (device_ != destination_.device) {
      if (!downloader_) downloader_.emplace(planes());
      entry.frame.picture = downloader_->on_host(entry.frame.picture);
    }
    return std::move(entry.frame);
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    const uint64_t dropped = std::min<uint64_t>(count, batch_.size());
    batch_.erase(batch_.begin(), batch_.begin() + static_cast<ptrdiff_t>(dropped));
    if (count > dropped) batch_frames_ = 1;
    return dropped + upstream().skip(count - dropped, report);
  }

 private:
  // A slot holds the device resources for one frame of a batch.
  struct Slot {
    std::optional<scale::GpuRgbConverter> converter;
    std::optional<DeviceThumbnails> thumbnails;
  };

  struct Entry {
    Frame frame;
    std::shared_ptr<const RgbFrame> rgb;
    const Slot* slot = nullptr;
  };

  bool on_device() const { return info().origin == Origin::kDeviceMemory; }
  size_t most_batch_frames() const { return on_device() && info().seekable ? kMostBatchFrames : 1; }
  int planes() const { return destination_.chroma ? format_.planes() : 1; }

  // Waiting for a GPU takes longer than converting a frame there, so one submission serves several frames.
  // After a skip, batches start small again, since the reader may want only scattered frames.
  void read_batch(const WarningSink& report) {
    gpu::Submission submission;
    while (batch_.size() < batch_frames_) {
      std::optional<Frame> frame = upstream().next(report);
      if (!frame) break;
      std::shared_ptr<const RgbFrame> rgb = std::exchange(frame->rgb, nullptr);
      Entry& entry = batch_.emplace_back(Entry{std::move(*frame), std::move(rgb)});
      if (on_device()) encode(entry, slots_.at(batch_.size() - 1), submission);
    }
    batch_frames_ = std::min(2 * batch_frames_, most_batch_frames());
    if (submission.dispatches.empty()) return;
    // A back end merges similar dispatches into one launch if they are adjacent.
    std::ranges::stable_sort(submission.dispatches, {}, [](const gpu::Dispatch& dispatch) {
      return std::pair(dispatch.stage, dispatch.groups.y);
    });
    if (!lane_) lane_ = device_->make_lane();
    lane_->submit(submission);
    lane_->wait();
  }

  void convert_on_host(const std::shared_ptr<const RgbFrame>& rgb, Frame& frame) {
    if (!pictures_) pictures_.emplace(destination_.pool(format_));
    frame.picture = pictures_->take().with_odd_chroma();
    frame.fill = [rgb, matrix = matrix_, picture = frame.picture,
                  target = simd::best_target(destination_.cpumask)] {
      const scale::RgbCensus census = scale::convert_rgb(rgb->samples, matrix, picture, target);
      if (rgb->judge) rgb->judge(census);
    };
  }

  void encode(Entry& entry, Slot& slot, gpu::Submission& submission) {
    entry.slot = &slot;
    Picture& picture = entry.frame.picture;
    if (entry.rgb) {
      device_ = entry.rgb->device;
      if (!slot.converter) slot.converter.emplace(*device_, matrix_);
      if (!pictures_) pictures_ = gpu::picture_pool(device_, gpu::Memory::kDevice, format_, planes());
      picture = pictures_->take().with_odd_chroma();
      slot.converter->encode(entry.rgb->samples, picture, submission);
    } else {
      device_ = dynamic_cast<const gpu::Buffer&>(*picture.block()).device().shared_from_this();
    }
    if (device_ != destination_.device || !destination_.thumbnails) return;
    if (!slot.thumbnails) slot.thumbnails.emplace(device_, format_, DeviceThumbnails::Planes{0, 3});
    slot.thumbnails->gather(gpu::components_of(picture), {}, submission, /*stage=*/1);
  }

  static constexpr size_t kMostBatchFrames = 8;

  Format format_;
  std::optional<scale::RgbMatrix> matrix_;
  Destination destination_;
  std::optional<PicturePool> pictures_;
  std::deque<Entry> batch_;
  size_t batch_frames_;

  // The frames are on this device.
  DeviceHandle device_;
  std::array<Slot, kMostBatchFrames> slots_;
  std::optional<gpu::Downloader> downloader_;
  // The lane is declared last, so that its work finishes before the other members are freed.
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace

std::unique_ptr<Source> adopt_memory_frames(std::unique_ptr<Source> source, const Recipe& recipe) {
  return std::make_unique<MemoryFrames>(std::move(source), recipe);
}

}  // namespace lockstep::video

// A video as a sequence of pictures, whatever its file format.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "lockstep/device.h"
#include "lockstep/error.h"
#include "lockstep/picture.h"
#include "video/read/coded_frame.h"
#include "video/read/hardware_decoders.h"
#include "video/read/source_info.h"
#include "video/read/thumbnail.h"

namespace lockstep::video {

// What the pictures of a source are for.
struct Destination {
  bool chroma = true;
  DeviceHandle device;
  bool convert_on_device = false;                    // All metrics run there, so pictures need not come back.
  std::shared_ptr<const HardwareDecoders> decoders;  // Those of the device, if they may be used.
  uint32_t cpumask = 0;

  // How many segments of a video should be read at once, if all of it is wanted.
  unsigned sessions = 1;

  // Whether frames get thumbnails.
  bool thumbnails = false;

  // Where chroma would be read for its thumbnails alone, only some frames get them, counted from this one. So
  // two videos that pair in order have them in the same pairs. If it is absent, all frames get them.
  std::optional<uint64_t> sparse_chroma_from;

  // In the host memory that reaches the device fastest.
  PicturePool pool(const Format& format) const;
};

struct RgbFrame;

struct Frame {
  Picture picture;  // Its chroma, if it has any, is of the format's stored size.

  // If set, the picture has its samples only once this has run. Fills may run on any thread, in any order and
  // at the same time, for as long as the source lives.
  std::function<void()> fill;

  int64_t time = 0;    // ticks since the video's first frame
  double bitrate = 0;  // of a compressed video so far

  // Until a decoded frame is converted, these stand in for its picture.
  std::shared_ptr<void> decoded;
  std::optional<Surface> surface;

  // Likewise for a frame of RGB samples in memory.
  std::shared_ptr<const RgbFrame> rgb;

  // What the decoding module says of a frame that it hands on. A stream may change its range.
  Range range = Range::kUnknown;
  bool cropped = false;

  // If the destination asks for them, from the reading-ahead stage on. Chroma's may stay null.
  Thumbnail thumbnail{};
  std::shared_ptr<const ChromaThumbnails> chroma_thumbnails;
};

// Calls throw an Error that names the file and the frame if that is cut short or damaged. Notes and warnings
// go to `report`.
class Source {
 public:
  virtual ~Source() = default;
  virtual const SourceInfo& info() const = 0;

  // A thread-safe way to further sources of this video, which share what is known of it. It may be empty.
  using Opener = std::function<std::unique_ptr<Source>()>;
  virtual Opener opener() const { return {}; }

  // Before the first frame.
  virtual void start(const Destination& destination) = 0;

  // Says that `next` will be called soon.
  virtual void prefetch() {}

  // Null at the end.
  virtual std::optional<Frame> next(const WarningSink& report) = 0;

  // Returns how many frames there were to skip.
  virtual uint64_t skip(uint64_t count, const WarningSink& report) = 0;

  // Of a source as it was opened: whether `skip` gets far without reading every frame on the way.
  virtual bool skips_by_seeking() { return info().seekable; }

  // Of a source as it was opened: the times of all frames, found without decoding. Empty if it cannot seek.
  virtual std::vector<int64_t> packet_times() { return {}; }

  // Likewise the frames from which decoding is exact. Null if each frame stands alone.
  virtual std::optional<std::vector<uint64_t>> entry_frames() { return std::nullopt; }

  // Likewise the bits per second of those frames of a compressed video, or else 0.
  virtual double bitrate(uint64_t /*first*/, uint64_t /*end*/) { return 0; }

  // Likewise how each frame of a compressed video is stored, in order of time. Empty if that is unknown.
  virtual std::vector<CodedFrame> coded_frames() { return {}; }

 protected:
  uint64_t discard(uint64_t count, const WarningSink& report) {
    uint64_t done = 0;
    while (done < count && next(report)) ++done;
    return done;
  }
};

// A source that works on the frames of another.
class Stage : public Source {
 public:
  const SourceInfo& info() const override { return info_; }
  void start(const Destination& destination) override { upstream_->start(destination); }
  uint64_t skip(uint64_t count, const WarningSink& report) override { return upstream_->skip(count, report); }

 protected:
  explicit Stage(std::unique_ptr<Source> upstream)
      : upstream_(std::move(upstream)), info_(upstream_->info()) {}

  Source& upstream() const { return *upstream_; }
  SourceInfo& own_info() { return info_; }

 private:
  std::unique_ptr<Source> upstream_;
  SourceInfo info_;
};

}  // namespace lockstep::video

// A source gives a video as a sequence of pictures, whatever its file format.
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

// Tells a source what its pictures are needed for, and where.
struct Destination {
  bool chroma = true;
  DeviceHandle device;
  // If true, all metrics run on the device, so the pictures need not come back to the host.
  bool convert_on_device = false;
  // These are the device's decoders, if they may be used.
  std::shared_ptr<const HardwareDecoders> decoders;
  uint32_t cpumask = 0;

  // If a whole video is wanted, this many of its segments should be read at once.
  unsigned sessions = 1;

  // If true, the frames get thumbnails.
  bool thumbnails = false;

  // If chroma would be read only for its thumbnails, only some frames get them, at intervals counted from
  // this frame. Two videos that pair in order thus have them in the same pairs. If this is absent, all frames
  // get them.
  std::optional<uint64_t> sparse_chroma_from;

  // Returns a pool in the kind of host memory that reaches the device fastest.
  PicturePool pool(const Format& format) const;
};

struct RgbFrame;

struct Frame {
  // Any chroma planes have the format's stored size, which rounds up.
  Picture picture;

  // If set, the picture has its samples only once this has run. Fills may run on any thread, in any order and
  // at the same time, for as long as the source exists.
  std::function<void()> fill;

  // The time is in ticks since the video's first frame.
  int64_t time = 0;
  // This is the mean bitrate so far, if the video is compressed.
  double bitrate = 0;

  // Until a decoded frame is converted, these stand in for its picture.
  std::shared_ptr<void> decoded;
  std::optional<Surface> surface;

  // Until an RGB frame from memory is converted, this stands in for its picture.
  std::shared_ptr<const RgbFrame> rgb;

  // The decoding module sets these to the frame's range, which may change within a stream, and to whether it
  // has already applied the crop.
  Range range = Range::kUnknown;
  bool cropped = false;

  // If the destination asks for thumbnails, the last read-ahead stage sets them. Those of chroma may stay
  // null.
  Thumbnail thumbnail{};
  std::shared_ptr<const ChromaThumbnails> chroma_thumbnails;
};

// The methods throw an Error that names the file and the frame if a frame is cut short or damaged. Notes and
// warnings go to `report`.
class Source {
 public:
  virtual ~Source() = default;
  virtual const SourceInfo& info() const = 0;

  // An opener makes further sources of this video, which share what is known about it. It is thread-safe, and
  // may be empty.
  using Opener = std::function<std::unique_ptr<Source>()>;
  virtual Opener opener() const { return {}; }

  // Must be called before the first frame is read.
  virtual void start(const Destination& destination) = 0;

  // Says that `next` will be called soon.
  virtual void prefetch() {}

  // Returns null at the end of the video.
  virtual std::optional<Frame> next(const WarningSink& report) = 0;

  // Returns how many frames were skipped, which is less than `count` only at the end.
  virtual uint64_t skip(uint64_t count, const WarningSink& report) = 0;

  // The next five methods are meaningful only on the source that opened the file, and not on a Stage.
  //
  // True if skip() can go far without reading every frame on the way.
  virtual bool skips_by_seeking() { return info().seekable; }

  // Returns the times of all frames, found without decoding, or nothing if the source cannot seek.
  virtual std::vector<int64_t> packet_times() { return {}; }

  // Returns the frames at which decoding can start and give exact pictures, or null if every frame can.
  virtual std::optional<std::vector<uint64_t>> entry_frames() { return std::nullopt; }

  // Returns the bits per second of the frames in [first, end), or 0 unless the video is compressed.
  virtual double bitrate(uint64_t /*first*/, uint64_t /*end*/) { return 0; }

  // Returns how each frame of a compressed video is stored, in presentation order, or nothing if that is
  // unknown.
  virtual std::vector<CodedFrame> coded_frames() { return {}; }

 protected:
  uint64_t discard(uint64_t count, const WarningSink& report) {
    uint64_t done = 0;
    while (done < count && next(report)) ++done;
    return done;
  }
};

// A stage is a source that processes the frames of another source.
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

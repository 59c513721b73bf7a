// Reads frames of bare planes, one after another, as both Y4M and raw files store them.
#pragma once

#include <cstdint>
#include <memory>

#include "video/read/byte_source.h"
#include "video/read/source.h"

namespace lockstep::video {

// Returns the size of one frame in a file, where the size of subsampled chroma is rounded up.
uint64_t stored_frame_bytes(const Format& format);

class PlanarSource : public Source {
 public:
  const SourceInfo& info() const override { return info_; }
  void start(const Destination& destination) override;
  std::optional<Frame> next(const WarningSink& report) override;
  uint64_t skip(uint64_t count, const WarningSink& report) override;
  std::vector<int64_t> packet_times() override;

 protected:
  // `frame_bytes` is the size of a frame's planes, including any alpha but no header.
  PlanarSource(std::unique_ptr<ByteSource> bytes, SourceInfo info, uint64_t frame_bytes)
      : bytes_(std::move(bytes)), info_(std::move(info)), frame_bytes_(frame_bytes) {}

  // Moves to the first sample of the frame. Returns false if the video has ended.
  virtual bool begin_frame(ByteSource& bytes, uint64_t frame, const WarningSink& report) = 0;

 private:
  void read_frame(ByteSource& bytes, uint64_t frame, const Picture& picture, ChromaThumbnails* chroma) const;
  uint64_t read_chroma_thumbnails(ByteSource& bytes, ChromaThumbnails& thumbnails) const;
  bool samples_chroma(uint64_t frame) const;
  uint64_t read_plane(ByteSource& bytes, uint64_t frame, const Picture& picture, int plane) const;
  void check_samples(uint64_t frame, const Picture& picture, int plane, int top, int bottom) const;
  void require_whole(uint64_t frame, uint64_t bytes_found) const;

  std::unique_ptr<ByteSource> bytes_;
  SourceInfo info_;
  uint64_t frame_bytes_;
  uint64_t next_frame_ = 0;
  // The pool's pictures have room for the extra chroma row and column of an odd size.
  std::optional<PicturePool> pool_;
  Destination destination_;
};

}  // namespace lockstep::video

// The source is the video that is encoded. It is indexed once, and then read in many places.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/job/settings.h"
#include "video/convert/recipe.h"
#include "video/read/video.h"

namespace lockstep::search {

class SourceVideo {
 public:
  // Throws unless the settings' reference is one file with frames.
  SourceVideo(const job::Settings& settings, const WarningSink& report);
  SourceVideo(const SourceVideo&) = delete;
  SourceVideo& operator=(const SourceVideo&) = delete;

  // The description has the tags as the colour flags have corrected them.
  const video::SourceInfo& info() const { return info_; }
  bool tags_corrected() const { return info_.colour != video_.info().colour; }

  uint64_t frames() const { return frames_; }
  double frame_rate() const { return frame_rate_; }
  double seconds() const { return static_cast<double>(frames_) / frame_rate_; }
  bool skips_by_seeking() { return video_.skips_by_seeking(); }

  // Returns bits per second, or 0 unless the source is compressed.
  double bitrate(uint64_t first, uint64_t end) { return video_.bitrate(first, end); }

  // The fingerprint changes whenever the file does.
  const std::string& fingerprint() const { return fingerprint_; }

  // Returns a Video for a job, which shares this source's index.
  video::Video reopen() const;

  // Returns a Video of pictures that read() has given, so that a job need not decode them again.
  video::Video replay(std::vector<Picture> pictures) const;

  // Returns the colours of the pictures that read() gives. RGB becomes limited-range BT.709.
  video::Colour colour_read() const;

  // read() visits the frames in [first, end) until the visitor returns false. Several threads may read at
  // once.
  enum class Planes { kLuma, kAll };
  void read(uint64_t first, uint64_t end, Planes planes,
            const std::function<bool(const Picture&)>& visit) const;

 private:
  video::InputSettings input_;
  unsigned threads_;
  video::Video video_;
  video::SourceInfo info_;
  uint64_t frames_ = 0;
  double frame_rate_ = 0;
  std::string fingerprint_;
};

}  // namespace lockstep::search

// The times of all frames of a video, found without decoding.
#pragma once

#include <cstdint>
#include <vector>

#include "video/ffmpeg/demuxer.h"

namespace lockstep::ffmpeg {

// What the packets of shown frames add up to.
struct PacketTotals {
  void add(const AVPacket& packet, int64_t time);

  // In bits per second; 0 if it is unknown. `coded_rate` serves where the frames have no times.
  double bitrate(const Demuxer& demuxer, AVRational coded_rate) const;

  uint64_t packets = 0;
  uint64_t bytes = 0;
  int64_t earliest = INT64_MAX;
  int64_t latest = INT64_MIN;
};

// Times are sorted, and count from the first frame that is shown.
struct PacketIndex {
  std::vector<int64_t> frames;
  std::vector<int64_t> entries;  // the frames from which decoding is exact
  PacketTotals totals;
  bool exact = false;  // each packet is one sound frame, and its time tells which
};

// Reads the demuxer to its end. `origin` is the time of the first frame that is shown.
PacketIndex read_index(Demuxer& demuxer, int64_t origin);

}  // namespace lockstep::ffmpeg

// Finds the times of all frames of a video without decoding them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "video/ffmpeg/demuxer.h"

namespace lockstep::ffmpeg {

// Adds up the packets of the frames that are shown.
struct PacketTotals {
  void add(int size, int64_t time);

  // Returns bits per second, or 0 if that is unknown. For frames without timestamps `tick` is 0, and
  // `frame_rate` is used instead.
  double bitrate(double tick, double frame_rate) const;

  uint64_t packets = 0;
  uint64_t bytes = 0;
  int64_t earliest = INT64_MAX;
  int64_t latest = INT64_MIN;
};

// A decoder that seeks to an entry point misses the parameter sets of earlier packets. This maps a time in
// the stream to the sets that the entry points from that time on need.
using ParameterSets = std::map<int64_t, std::vector<uint8_t>>;

// All times are sorted, and count from the first frame that is shown.
struct PacketIndex {
  // Adds up the packets of the frames in [first, end).
  PacketTotals totals_of(uint64_t first, uint64_t end) const;

  std::vector<int64_t> frames;
  // This holds the size of each frame's packet.
  std::vector<int> sizes;
  // These are the times of the frames at which decoding can start and give exact pictures.
  std::vector<int64_t> entries;
  ParameterSets parameter_sets;
  // If true, each packet is one undamaged frame, and its timestamp says which.
  bool exact = false;

  // If true, the stream changes the decoder's configuration on the way, so a used decoder cannot go back.
  bool reconfigures = false;
};

// Reads the demuxer to its end, or until it has given `most_frames`. `origin` is the time of the first frame
// that is shown.
PacketIndex read_index(Demuxer& demuxer, int64_t origin, uint64_t most_frames = UINT64_MAX);

}  // namespace lockstep::ffmpeg

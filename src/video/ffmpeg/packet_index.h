// The times of all frames of a video, found without decoding.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "video/ffmpeg/demuxer.h"

namespace lockstep::ffmpeg {

// What the packets of shown frames add up to.
struct PacketTotals {
  void add(int size, int64_t time);

  // In bits per second; 0 if it is unknown. Frames without times have a `tick` of 0, and then the rate
  // serves.
  double bitrate(double tick, double frame_rate) const;

  uint64_t packets = 0;
  uint64_t bytes = 0;
  int64_t earliest = INT64_MAX;
  int64_t latest = INT64_MIN;
};

// The parameter sets that the packets have brought before an entry, by the time in the stream from which
// entries have just those. A decoder that leaps there has not seen them.
using ParameterSets = std::map<int64_t, std::vector<uint8_t>>;

// Times are sorted, and count from the first frame that is shown.
struct PacketIndex {
  std::vector<int64_t> frames;
  std::vector<int> sizes;        // of their packets
  std::vector<int64_t> entries;  // the frames from which decoding is exact
  ParameterSets parameter_sets;
  bool exact = false;  // each packet is one sound frame, and its time tells which

  // A decoder would keep what it learns on the way, so it cannot go back.
  bool reconfigures = false;
};

// Reads the demuxer to its end. `origin` is the time of the first frame that is shown.
PacketIndex read_index(Demuxer& demuxer, int64_t origin);

}  // namespace lockstep::ffmpeg

// Opens a reference and its distorted videos, and makes sure that they can be compared.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "video/match/match.h"

namespace lockstep::video {

class Inputs {
 public:
  // Reads the headers. Throws an Error that names the file, the cause and the remedy. Each rendition has a
  // sink, which also hears what is said about the reference. Master playlists must have been expanded.
  Inputs(InputSettings settings, std::vector<WarningSink> sinks, unsigned threads);

  // As stored.
  const SourceInfo& reference() const { return reference_.info; }
  const SourceInfo& distorted(size_t rendition) const { return renditions_.at(rendition).video.info; }

  // Replaces the transfer tags of the reference and of the others, except where the name is empty.
  void correct_transfers(const std::string& reference, const std::string& distorted);

  // Says that a model converts each video from its own colour space, so matching must leave that as it is.
  void keep_colours() { settings_.keep_colours = true; }

  // Decides a rendition's conversions. Call it for each, before all that follows.
  const Match& match(size_t rendition, int least_depth = 8);

  // Whether the two get the same reference pictures, frame for frame, until one of them ends.
  bool pair_alike(size_t one, size_t other);

  // Whether a late pair is reached without reading all those before it.
  bool pairs_can_be_sought();

  // It counts only where all metrics run on a CUDA device.
  bool prefers_hardware_decoding() const;

  // An estimate, if sizes, headers or the settings give one.
  std::optional<uint64_t> expected_pairs(size_t rendition) const;

 private:
  friend class PairReader;

  struct Video {
    std::unique_ptr<Source> source;
    SourceInfo info;
    uint32_t skip = 0;
  };

  // How a rendition will pair, as far as packet times tell.
  struct Forecast {
    bool by_order = false;
    std::optional<std::vector<size_t>> matches;  // else its reference frames, if the pictures have no say
  };

  struct Rendition {
    Video video;
    WarningSink report;
    Match match;
    std::optional<Forecast> forecast;
  };

  void check_raw_size(const Video& side, const Video& other, const WarningSink& report) const;
  const Forecast& forecast(size_t index);

  InputSettings settings_;
  unsigned threads_;
  Video reference_;
  std::vector<Rendition> renditions_;
};

}  // namespace lockstep::video

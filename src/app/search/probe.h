// A trial says what to encode, and a probe is a trial with its results.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/search/samples.h"
#include "app/search/target.h"
#include "video/read/source_info.h"

namespace lockstep::search {

struct Zone {
  Scene scene;
  double level = 0;
};

struct Trial {
  Segment segment;
  double level = 0;
  // A height of 0 keeps the source's size, and a width of 0 keeps its aspect ratio.
  video::Size size;
  std::vector<Zone> zones;
};

struct Probe {
  Trial trial;
  std::string codec;
  int width = 0;
  int height = 0;
  double bitrate = 0;
  // This estimates the encoding time if the encoder had had the machine to itself.
  double seconds_per_frame = 0;
  // This maps each column's log name to the scores of the scored frames.
  std::map<std::string, std::vector<double>> scores;
  // This has the clip's score for those columns where that is not the mean of the frames.
  std::map<std::string, double> clip_scores;
  bool cached = false;

  const std::vector<double>& frames(const Target& target) const {
    return scores.at(target.threshold().score);
  }

  double value(const Target& target) const;
  std::vector<double> values(std::span<const Target> targets) const;
};

// Holds the results of a whole encode, either measured or predicted.
struct Estimate {
  double level = 0;
  // There is one value for each target.
  std::vector<double> values;
  // Nine encodes in ten lie within these distances of the values. They are 0 for measured values.
  std::vector<double> uncertainties;
  double bitrate = 0;
  double seconds_per_frame = 0;

  static Estimate measured(const Probe& probe, std::span<const Target> targets);

  // The weights of the probes' segments must add up to one.
  static Estimate pooled(std::span<const Probe> parts, std::span<const Target> targets, double level);

  bool meets(std::span<const Target> targets) const { return all_met(targets, values); }
};

}  // namespace lockstep::search

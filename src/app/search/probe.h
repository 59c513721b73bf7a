// One trial encode, and what came of it.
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
  video::Size size;  // A height of 0 keeps the source's size, and a width of 0 its shape.
  std::vector<Zone> zones;
};

struct Probe {
  Trial trial;
  std::string codec;
  int width = 0;
  int height = 0;
  double bitrate = 0;
  double seconds_per_frame = 0;                       // of encoding, had it run alone
  std::map<std::string, std::vector<double>> scores;  // of the scored frames, by the column's log name
  std::map<std::string, double> clip_scores;          // where those are not the mean
  bool cached = false;

  const std::vector<double>& frames(const Target& target) const {
    return scores.at(target.threshold().score);
  }

  double value(const Target& target) const;
  std::vector<double> values(std::span<const Target> targets) const;
};

// What a whole encode has, or is expected to have.
struct Estimate {
  double level = 0;
  std::vector<double> values;  // by target
  std::vector<double>
      uncertainties;  // Nine encodes in ten lie within these. They are 0 for what was measured.
  double bitrate = 0;
  double seconds_per_frame = 0;

  static Estimate measured(const Probe& probe, std::span<const Target> targets);

  // Of probes whose weights add up to one.
  static Estimate pooled(std::span<const Probe> parts, std::span<const Target> targets, double level);

  bool meets(std::span<const Target> targets) const { return all_met(targets, values); }
};

}  // namespace lockstep::search

// Describes each encoder's quality setting.
#pragma once

#include <string>
#include <vector>

#include "app/search/request.h"

namespace lockstep::search {

// A "level" is an encoder's quality setting, negated if higher settings are better, so that a higher level
// always means fewer bits.
struct Levels {
  double best = 0;
  double worst = 0;
  double step = 1;
  // Predictions may use this finer step, since they need no probe of their own.
  double fine_step = 1;
  // This level typically gives a VMAF of about 93.
  double usual = 0;
  double doubling = 6;  // About this many levels halve the bitrate, and double the distortion.

  // These snap a level to multiples of `grid` from the best level: to the nearest, or to the nearest that is
  // not higher.
  double nearest(double level, double grid) const;
  double at_most(double level, double grid) const;
};

struct Encoder {
  std::string name;
  // Each of these FFmpeg options is given the setting.
  std::vector<std::string> flags;
  // These arguments select the rate control mode in which the setting applies.
  std::vector<std::string> mode_args;
  Levels levels;
  bool higher_is_better = false;
  // This is Av1an's name for the encoder followed by its quality flag, or is empty if Av1an lacks the
  // encoder.
  std::string av1an_prefix;

  double setting(double level) const { return higher_is_better ? -level : level; }
  std::string setting_text(double level) const;

  // These return texts such as "crf" and "crf 23".
  std::string setting_name() const { return flags.front().substr(1); }
  std::string describe(double level) const { return setting_name() + " " + setting_text(level); }
};

// Throws a UsageError for an encoder that neither the table nor the request describes.
Encoder encoder_for(const Request& request);

}  // namespace lockstep::search

// What is known of each encoder's quality setting.
#pragma once

#include <string>
#include <vector>

#include "app/search/request.h"

namespace lockstep::search {

// A *level* is a setting, negated if higher settings are better, so that higher levels are always cheaper.
struct Levels {
  double best = 0;
  double worst = 0;
  double step = 1;
  double fine_step = 1;  // Predictions may take this one, since they need no probe of their own.
  double usual = 0;      // It gives a VMAF of about 93.
  double doubling = 6;   // About this many levels halve the bitrate, and double the distortion.

  // The nearest level on that grid, or the nearest one that is not higher.
  double nearest(double level, double grid) const;
  double at_most(double level, double grid) const;
};

struct Encoder {
  std::string name;
  std::vector<std::string> flags;      // Each takes the setting.
  std::vector<std::string> mode_args;  // These turn on the mode in which it counts.
  Levels levels;
  bool higher_is_better = false;
  std::string av1an_prefix;  // Av1an's name for it, and the flag up to its value. It may be empty.

  double setting(double level) const { return higher_is_better ? -level : level; }
  std::string setting_text(double level) const;

  // Such as "crf" and "crf 23".
  std::string setting_name() const { return flags.front().substr(1); }
  std::string describe(double level) const { return setting_name() + " " + setting_text(level); }
};

// Throws a UsageError for an encoder that neither the table nor the request describes.
Encoder encoder_for(const Request& request);

}  // namespace lockstep::search

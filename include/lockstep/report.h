// Pooling, and libvmaf's four logs. Nothing here depends on the locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/error.h"
#include "lockstep/score_table.h"

namespace lockstep {

// Returns the version as logs and --version print it.
const char* version();

// The frames from `first` to `last`, both included, whose index is a multiple of `subsample` (0 means 1).
struct FrameRange {
  uint32_t first = 0;
  uint32_t last = 0;
  unsigned subsample = 1;

  uint64_t step() const { return subsample == 0 ? 1 : subsample; }
  uint64_t first_kept() const { return (first + step() - 1) / step() * step(); }

  // Throws if the range keeps no frame.
  void check() const;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (uint64_t frame = first_kept(); frame <= last; frame += step()) visit(static_cast<uint32_t>(frame));
  }
};

struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  // As in libvmaf, 1 is added to each value first, and subtracted from the result.
  double harmonic_mean = 0;
};

using Pooling = double Statistics::*;

// Throws if the range keeps no frame, or if one of its frames has no value.
Statistics pool(const Column& column, const FrameRange& range);

// How scores are printed. The default is libvmaf's: six places, or sixteen where six would show only zeros.
class Precision {
 public:
  Precision() = default;

  // Takes "1" to "17" significant digits, "max" or "full" for 17, or "legacy" for always six places. Any
  // other text throws an Error.
  static Precision parse(std::string_view text);

  // Takes a printf format of one double: %f, %e or %g with an optional precision, such as "%.17g". Any other
  // text throws an Error.
  static Precision from_printf(std::string_view conversion);

  std::string format(double score) const;
  void append(std::string& text, double score) const;

 private:
  // The default precision has no fixed notation.
  std::optional<std::chars_format> notation_;
  int digits_ = 6;
};

enum class LogFormat { kXml, kJson, kCsv, kSub };

struct LogSettings {
  LogFormat format = LogFormat::kXml;
  Precision precision;
  int width = 0;
  int height = 0;
  double fps = 0;
  // Statistics are pooled over this range. Its subsampling also decides which frames the log lists.
  FrameRange pooled;
  // If a column lacks some frames, this pools those that it has instead of leaving its statistics out.
  bool skip_holes = false;
};

// Writes and flushes, but does not close. A failed write is an Error with the system's reason.
void write_log(std::FILE* file, const ScoreTable& table, const LogSettings& settings);

}  // namespace lockstep

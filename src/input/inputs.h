// Opens a reference and a distorted video, and makes sure that they can be compared.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input/source.h"

namespace lockstep::input {

struct InputSettings {
  std::string reference;  // "-" is standard input
  std::string distorted;
  std::optional<Format> raw_format;  // of inputs that have no signature
  uint32_t skip_reference = 0;       // leading frames to discard
  uint32_t skip_distorted = 0;
  uint32_t max_pairs = 0;            // 0 is all
  bool widen_by_shift_only = false;  // even in full range, as the AOM test conditions do
  WarningSink warn = ignore_warning;
  WarningSink announce = ignore_warning;  // conversions, and other news that is no doubt
};

class Inputs {
 public:
  struct Side {
    std::unique_ptr<Source> source;
    uint32_t skip = 0;
  };

  // Reads the headers. Throws an Error that names the file, the cause and the remedy.
  explicit Inputs(InputSettings settings);

  // Of both videos, after any conversion.
  const Format& format() const { return sides_[0].source->info().format; }

  // An estimate, if sizes, headers or the settings give one.
  std::optional<uint64_t> expected_pairs() const;

  const InputSettings& settings() const { return settings_; }

  // The reference, then the distorted video.
  std::array<Side, 2>& sides() { return sides_; }

 private:
  void check_raw_size(const Side& side, const Side& other) const;
  void match_depths();

  InputSettings settings_;
  std::array<Side, 2> sides_;
};

}  // namespace lockstep::input

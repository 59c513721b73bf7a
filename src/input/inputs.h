// Opens a reference and a distorted video, and makes sure that they can be compared.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input/settings.h"
#include "input/source.h"

namespace lockstep::input {

class Inputs {
 public:
  struct Side {
    std::unique_ptr<Source> source;
    uint32_t skip = 0;
  };

  // Reads the headers. Throws an Error that names the file, the cause and the remedy.
  Inputs(InputSettings settings, WarningSink warn, const WarningSink& announce);

  const WarningSink& warn() const { return warn_; }
  const SourceInfo& stored(size_t side) const { return stored_.at(side); }

  // Of both videos, after any conversion.
  const Format& format() const { return sides_[0].source->info().format; }

  // An estimate, if sizes, headers or the settings give one.
  std::optional<uint64_t> expected_pairs() const;

  const InputSettings& settings() const { return settings_; }

  // The reference, then the distorted video.
  std::array<Side, 2>& sides() { return sides_; }

 private:
  void check_raw_size(const Side& side, const Side& other) const;
  void match_depths(const WarningSink& announce);

  InputSettings settings_;
  WarningSink warn_;
  std::array<SourceInfo, 2> stored_;
  std::array<Side, 2> sides_;
};

}  // namespace lockstep::input

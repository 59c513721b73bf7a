// The flags that say how videos are read and matched. This one table serves the command and its help, Python,
// chunks and the manual.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "video/read/settings.h"

namespace lockstep::job {

// Oldest first. An abbreviation means the oldest flag that it fits, so a new flag never takes one away.
enum class FlagOrigin { kLibvmaf, kVersion01, kVersion02 };

struct InputFlag {
  template <class... Values>
  using MemberOf = std::variant<Values video::InputSettings::*...>;

  // What a flag belongs to.
  enum class Scope {
    kPairs,   // It decides which pictures are scored, so all chunks of a clip must agree in it.
    kAccess,  // It says how a machine gets at the videos.
  };

  std::string_view name;
  std::string_view value;  // Its name in the help; empty for a switch.
  std::string_view help;

  // Its type decides how the value is read.
  MemberOf<bool, video::Length, video::Pairing, video::HardwareDecoding, std::string, std::optional<int>,
           std::optional<video::Size>, std::optional<video::Window>, std::optional<video::Scaler>>
      member;
  FlagOrigin origin = FlagOrigin::kLibvmaf;
  Scope scope = Scope::kPairs;
};

std::span<const InputFlag> input_flags();

}  // namespace lockstep::job

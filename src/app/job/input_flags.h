// Lists the flags that say how videos are read and matched. This one table serves the command and its help,
// Python, chunks and the manual.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "video/read/settings.h"

namespace lockstep::job {

// The origins are ordered from oldest to newest. An abbreviation means the oldest flag that it fits, so a new
// flag never breaks one.
enum class FlagOrigin { kLibvmaf, kVersion01, kVersion02 };

struct InputFlag {
  template <class... Values>
  using MemberOf = std::variant<Values video::InputSettings::*...>;

  enum class Scope {
    // The flag decides which pictures are scored, so all chunks of a clip must agree on it.
    kPairs,
    // The flag only says how a machine gets at the videos.
    kAccess,
  };

  std::string_view name;
  // This names the flag's value in the help, and is empty for a switch.
  std::string_view value;
  std::string_view help;

  // The member's type decides how the value is parsed.
  MemberOf<bool, video::Length, video::Pairing, video::HardwareDecoding, std::string, std::optional<int>,
           std::optional<video::Size>, std::optional<video::Window>, std::optional<video::Scaler>>
      member;
  FlagOrigin origin = FlagOrigin::kLibvmaf;
  Scope scope = Scope::kPairs;
};

std::span<const InputFlag> input_flags();

}  // namespace lockstep::job

// The colour spaces that pictures can be converted from and to.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/conversion.h"

namespace lockstep {

// One of a colour space's four tags.
struct ColourTag {
  struct Value {
    std::string_view name;
    int code;  // in ITU-T H.273, as zimg has it
    std::string_view alias;
  };

  // Null if there is no such value.
  const Value* find(std::string_view value) const;

  // Throws if there is none.
  const Value& require(std::string_view value) const;

  // Such as "limited, full".
  std::string choices() const;

  std::string_view name;  // in model files and flags
  std::string ColourSpace::*member;
  std::vector<Value> values;
};

// In the order of ColourSpace.
const std::array<ColourTag, 4>& colour_tags();

// Such as "limited bt2020 smpte2084 ictcp".
std::string describe(const ColourSpace& colour);

}  // namespace lockstep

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
    // The codes are those of ITU-T H.273, which zimg uses too.
    int code;
    std::string_view alias;
  };

  // Returns null if there is no such value.
  const Value* find(std::string_view value) const;

  // Throws if there is no such value.
  const Value& require(std::string_view value) const;

  // Returns text such as "limited, full".
  std::string choices() const;

  // Model files and flags call the tag by this name.
  std::string_view name;
  std::string ColourSpace::*member;
  std::vector<Value> values;
};

// The tags are in the order of ColourSpace's members.
const std::array<ColourTag, 4>& colour_tags();

// Returns text such as "limited bt2020 smpte2084 ictcp".
std::string describe(const ColourSpace& colour);

}  // namespace lockstep

#include "hdr/colour.h"

#include <algorithm>

#include "core/fail.h"

namespace lockstep {

const ColourTag::Value* ColourTag::find(std::string_view value) const {
  const auto found = std::ranges::find_if(values, [&](const Value& known) {
    return known.name == value || (known.alias == value && !value.empty());
  });
  return found != values.end() ? &*found : nullptr;
}

const ColourTag::Value& ColourTag::require(std::string_view value) const {
  const Value* found = find(value);
  if (found == nullptr) fail("must be one of {}, not \"{:.40}\"", choices(), value);
  return *found;
}

std::string ColourTag::choices() const {
  std::string text;
  for (const Value& value : values) text.append(text.empty() ? "" : ", ").append(value.name);
  return text;
}

const std::array<ColourTag, 4>& colour_tags() {
  static const std::array<ColourTag, 4> tags{
      {{"range", &ColourSpace::range, {{"limited", 0, "tv"}, {"full", 1, "pc"}}},
       {"primaries", &ColourSpace::primaries, {{"bt709", 1}, {"bt2020", 9}, {"smpte432", 12}}},
       {"trc", &ColourSpace::transfer, {{"bt709", 1}, {"smpte2084", 16, "pq"}}},
       {"matrix",
        &ColourSpace::matrix,
        {{"bt709", 1}, {"bt470bg", 5}, {"smpte170m", 6, "bt601"}, {"bt2020nc", 9}, {"ictcp", 14}}}}};
  return tags;
}

std::string describe(const ColourSpace& colour) {
  return fmt::format("{} {} {} {}", colour.range, colour.primaries, colour.transfer, colour.matrix);
}

}  // namespace lockstep

#include "frontend/colour_flags.h"

#include "conversion/colour.h"
#include "core/usage_error.h"

namespace lockstep::frontend {

std::vector<Flag> colour_flags() {
  std::vector<Flag> flags;
  for (const size_t side : {0, 1}) {
    for (const ColourTag& tag : colour_tags()) {
      const auto apply = [side, &tag](Arguments& to, const char* text) {
        const ColourTag::Value* value = tag.find(text);
        if (value == nullptr && text != std::string_view("unknown")) {
          fail_usage("must be one of {}, not \"{}\"", tag.choices(), text);
        }
        to.colours.at(side).*tag.member = value != nullptr ? value->name : "";
      };
      flags.push_back({fmt::format("color_{}_{}", tag.name, side == 0 ? "ref" : "dist"), 0, "NAME",
                       side == 0 ? tag.choices() : "the same for the distorted video", apply,
                       Flag::Origin::kLater});
    }
  }
  return flags;
}

}  // namespace lockstep::frontend

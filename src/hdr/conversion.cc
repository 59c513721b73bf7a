#include "hdr/conversion.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/fail.h"
#include "hdr/colour.h"

namespace lockstep {
namespace {

constexpr Message kColoursAssumed{Severity::kWarning, "colours_assumed",
                                  "the videos have no colour tags, so the model takes them as {colours}"};

constexpr int kWidestShape = 4;
constexpr int kSizeSlack = 2;

std::string_view role_of(size_t video) { return video == 0 ? "reference" : "distorted video"; }

// Throws unless every tag is known, and replaces each alias by the value's name.
ColourSpace checked(ColourSpace colour, size_t video) {
  std::vector<std::string> flags;
  for (const ColourTag& tag : colour_tags()) {
    std::string& value = colour.*tag.member;
    const std::string flag = fmt::format("--color_{}_{}", tag.name, video == 0 ? "ref" : "dist");
    if (const ColourTag::Value* known = tag.find(value)) {
      value = known->name;
    } else if (value.empty()) {
      flags.push_back(fmt::format("{} ({})", flag, tag.choices()));
    } else {
      fail(
          "the model cannot convert the {}, whose {} is \"{:.40}\"; it takes {}. "
          "If that tag is wrong, give {}",
          role_of(video), tag.name, value, tag.choices(), flag);
    }
  }
  if (!flags.empty()) {
    fail(
        "the model converts its pictures, but the {} lacks colour tags. Give {}; in the C API, call "
        "vmaf_set_source_colors",
        role_of(video), fmt::join(flags, ", "));
  }
  return colour;
}

// The short side becomes the display's, and the long one the nearest even number that keeps the shape.
Format on_display(Format format, int display) {
  const bool portrait = format.height > format.width;
  int& short_side = portrait ? format.width : format.height;
  int& long_side = portrait ? format.height : format.width;
  if (short_side == display) return format;
  const int64_t scaled = 2 * ((int64_t{long_side} * display + short_side) / (2 * short_side));
  if (scaled > kWidestShape * display) {
    fail(
        "the model scales pictures to its display, and takes no aspect ratio beyond {}:1, which {}x{} "
        "exceeds",
        kWidestShape, format.width, format.height);
  }
  long_side = static_cast<int>(scaled);
  short_side = display;
  return format;
}

void check_whole_chroma(const Format& format) {
  if (format.planes() == 1) fail("the model converts colour, which {} video lacks", format.describe());
  if (format.width % (1 << format.shift_x(1)) != 0 || format.height % (1 << format.shift_y(1)) != 0) {
    fail("the model's conversion needs even sides where chroma is subsampled, unlike {}", format.describe());
  }
}

bool fits(Format own, const Format& wanted, bool scales) {
  const bool turned = (own.width - own.height) * int64_t{wanted.width - wanted.height} < 0;
  const int slack = scales ? kSizeSlack : 0;
  return !turned && std::abs(own.width - wanted.width) <= slack &&
         std::abs(own.height - wanted.height) <= slack && own.depth == wanted.depth &&
         own.chroma == wanted.chroma;
}

}  // namespace

Format converted(Format format, const ConversionTarget& target) {
  if (target.display) format = on_display(format, *target.display);
  format.chroma = target.chroma.value_or(format.chroma);
  format.depth = target.depth.value_or(format.depth);
  return format;
}

Conversion::Conversion(const ConversionTarget& target, std::span<const Format> formats,
                       std::vector<ColourSpace> colours, const WarningSink& warn)
    : format_(converted(formats[0], target)) {
  colours.resize(formats.size());
  if (target.assumed_colour && std::ranges::count(colours, ColourSpace()) == std::ssize(colours)) {
    warn(diagnose(kColoursAssumed, describe(*target.assumed_colour)));
    std::ranges::fill(colours, *target.assumed_colour);
  }
  for (size_t video = 0; video < formats.size(); ++video) {
    const Format& format = formats[video];
    const ColourSpace colour = checked(colours[video], video);
    format.check();
    check_whole_chroma(format);
    check_whole_chroma(format_);
    if (const Format own = converted(format, target); !fits(own, format_, target.display.has_value())) {
      fail("the model converts the reference to {}, but the distorted video to {}", format_.describe(),
           own.describe());
    }
    converters_.emplace_back(format, colour, format_, target.colour);
  }
}

}  // namespace lockstep

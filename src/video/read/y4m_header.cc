#include "video/read/y4m_header.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "core/fail.h"
#include "core/parse_exactly.h"

namespace lockstep::video {
namespace {

int parse_side(std::string_view tag) {
  const std::optional<int> side = parse_exactly<int>(tag.substr(1));
  if (!side) fail("the tag {:?} is not a size within the limit of 1 to {} a side", tag, Format::kMaxSide);
  return *side;
}

// A malformed ratio is treated as unknown, and is not an error.
std::optional<Ratio> parse_ratio(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const Ratio ratio{parse_exactly<int32_t>(text.substr(0, colon)).value_or(0),
                    parse_exactly<int32_t>(text.substr(colon + 1)).value_or(0)};
  return ratio.numerator > 0 && ratio.denominator > 0 ? std::optional(ratio) : std::nullopt;
}

// Writers that do not know the length put a huge number there, which promises nothing.
std::optional<uint64_t> parse_length(std::string_view text) {
  const std::optional<uint64_t> frames = parse_exactly<uint64_t>(text);
  return frames < kMaxFrames ? frames : std::nullopt;
}

Scan parse_scan(std::string_view tag) {
  if (tag == "Ip" || tag == "I?") return Scan::kProgressive;
  if (tag == "It" || tag == "Ib" || tag == "Im") return Scan::kInterlaced;
  fail("the tag {:?} is none of Ip, It, Ib, Im and I?", tag);
}

void parse_colour(std::string_view text, Y4mHeader& header) {
  struct Layout {
    std::string_view name;
    std::string_view before_depth;
    Chroma chroma;
  };
  constexpr std::array<Layout, 4> kLayouts{{{"420", "420p", Chroma::k420},
                                            {"422", "422p", Chroma::k422},
                                            {"444", "444p", Chroma::k444},
                                            {"mono", "mono", Chroma::k400}}};
  std::string name(text);
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  header.alpha = name == "444alpha";
  if (header.alpha || name == "420jpeg" || name == "420mpeg2" || name == "420paldv") name.resize(3);

  for (const Layout& layout : kLayouts) {
    std::optional<int> depth;
    if (name == layout.name) {
      depth = 8;
    } else if (name.starts_with(layout.before_depth)) {
      depth = parse_exactly<int>(std::string_view(name).substr(layout.before_depth.size()));
    }
    if (!depth) continue;
    header.info.format.chroma = layout.chroma;
    header.info.format.depth = *depth;
    return;
  }
  fail(std::errc::not_supported,
       "the colour format {:?} is not supported; convert the video to 4:2:0, 4:2:2, 4:4:4 or grey", text);
}

}  // namespace

Y4mHeader parse_y4m_header(std::string_view line) {
  constexpr std::string_view kOldColourTag = "XYSCSS=";
  constexpr std::string_view kLengthTag = "XLENGTH=";
  Y4mHeader header{.info = {.scan = Scan::kProgressive}};
  std::optional<int> width;
  std::optional<int> height;
  std::optional<Ratio> rate;
  std::optional<Ratio> aspect;
  std::optional<std::string_view> colour;
  std::string_view old_colour = "420";

  if (!line.starts_with(kY4mSignature)) fail("the header does not start with {}", kY4mSignature);
  line.remove_prefix(kY4mSignature.size());
  while (!line.empty()) {
    const std::string_view tag = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(std::min(line.size(), tag.size() + 1));
    if (tag.starts_with('W')) width = parse_side(tag);
    if (tag.starts_with('H')) height = parse_side(tag);
    if (tag.starts_with('F')) rate = parse_ratio(tag.substr(1));
    if (tag.starts_with('A')) aspect = parse_ratio(tag.substr(1));
    if (tag == "Ib") header.info.bottom_field_first = true;
    if (tag.starts_with('I')) header.info.scan = parse_scan(tag);
    if (tag.starts_with('C')) colour = tag.substr(1);
    if (tag.starts_with(kOldColourTag)) old_colour = tag.substr(kOldColourTag.size());
    if (tag.starts_with(kLengthTag))
      header.info.promised_frames = parse_length(tag.substr(kLengthTag.size()));
    if (tag == "XCOLORRANGE=FULL") header.info.colour.range = Range::kFull;
    if (tag == "XCOLORRANGE=LIMITED") header.info.colour.range = Range::kLimited;
  }
  if (!width || !height) fail("the header has no {} tag", width ? "H (height)" : "W (width)");
  header.info.format.width = *width;
  header.info.format.height = *height;
  if (rate) {
    header.info.frame_rate = rate->value();
    header.info.time_base = {rate->denominator, rate->numerator};
  }
  if (aspect) header.info.sample_aspect = aspect->value();
  parse_colour(colour.value_or(old_colour), header);
  header.info.format.check();
  return header;
}

}  // namespace lockstep::video

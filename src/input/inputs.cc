#include "input/inputs.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "input/widen.h"

namespace lockstep::input {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t frames_after_skip(uint64_t frames, uint32_t skip) {
  return frames - std::min<uint64_t>(frames, skip);
}

void check_formats(const SourceInfo& reference, const SourceInfo& distorted) {
  const Format& wanted = reference.format;
  const Format& found = distorted.format;
  const std::string both = fmt::format("\"{}\" is {} and \"{}\" is {}", reference.path, wanted.describe(),
                                       distorted.path, found.describe());
  if (wanted.width != found.width || wanted.height != found.height) {
    fail("the sizes differ: {}. Scale the distorted video first, with FFmpeg's -vf scale={}:{}:flags=bicubic",
         both, wanted.width, wanted.height);
  }
  if (wanted.chroma != found.chroma) {
    fail("the chroma formats differ: {}. Convert the one with less chroma first, with FFmpeg's -pix_fmt",
         both);
  }
}

void check_unused_raw_format(const Format& given, const SourceInfo& reference, const SourceInfo& distorted) {
  if (reference.kind == Kind::kRaw || distorted.kind == Kind::kRaw || given == reference.format ||
      given == distorted.format)
    return;
  fail("-w, -h, -p and -b say {}, but \"{}\" is {} by its header; leave these flags out", given.describe(),
       reference.path, reference.format.describe());
}

void check_scans(const SourceInfo& reference, const SourceInfo& distorted, const WarningSink& warn) {
  const SourceInfo& interlaced = reference.scan == Scan::kInterlaced ? reference : distorted;
  const SourceInfo& other = &interlaced == &reference ? distorted : reference;
  if (interlaced.scan != Scan::kInterlaced) return;
  if (other.scan == Scan::kProgressive) {
    fail(
        "\"{}\" is interlaced and \"{}\" is not. Deinterlace it first, or correct its tag with FFmpeg's "
        "-vf setfield=prog",
        interlaced.path, other.path);
  }
  warn(fmt::format(
      "\"{}\" is interlaced; whole frames are scored, and the models were made for progressive video",
      interlaced.path));
}

void check_tags(const SourceInfo& reference, const SourceInfo& distorted, const WarningSink& warn) {
  if (reference.colour.range != Range::kUnknown && distorted.colour.range != Range::kUnknown &&
      reference.colour.range != distorted.colour.range) {
    const bool full = reference.colour.range == Range::kFull;
    warn(fmt::format(
        "\"{}\" is tagged as full range and \"{}\" is limited range; the samples are compared as they "
        "are, so convert one first unless the tag is wrong",
        (full ? reference : distorted).path, (full ? distorted : reference).path));
  }
  constexpr double kSpellingError = 1e-5;  // 2997:100 means 30000:1001
  if (reference.frame_rate && distorted.frame_rate &&
      std::abs(*reference.frame_rate / *distorted.frame_rate - 1) > kSpellingError) {
    warn(
        fmt::format("the frame rates differ: \"{}\" has {:g} and \"{}\" has {:g}; frames are paired by order",
                    reference.path, *reference.frame_rate, distorted.path, *distorted.frame_rate));
  }
}

}  // namespace

Inputs::Inputs(InputSettings settings, WarningSink warn, const WarningSink& announce)
    : settings_(std::move(settings)), warn_(std::move(warn)) {
  const std::array paths{settings_.reference, settings_.distorted.front()};
  std::vector<std::unique_ptr<ByteSource>> bytes = open_byte_sources(paths, announce);
  sides_[0] = {open_source(std::move(bytes[0]), settings_.raw_format, warn_), settings_.skip_reference};
  sides_[1] = {open_source(std::move(bytes[1]), settings_.raw_format, warn_), settings_.skip_distorted};

  const SourceInfo& reference = sides_[0].source->info();
  const SourceInfo& distorted = sides_[1].source->info();
  if (settings_.raw_format) check_unused_raw_format(*settings_.raw_format, reference, distorted);
  check_formats(reference, distorted);
  check_raw_size(sides_[0], sides_[1]);
  check_raw_size(sides_[1], sides_[0]);
  check_scans(reference, distorted, warn_);
  check_tags(reference, distorted, warn_);
  stored_ = {reference, distorted};
  match_depths(announce);
}

std::optional<uint64_t> Inputs::expected_pairs() const {
  uint64_t pairs = settings_.max_pairs > 0 ? settings_.max_pairs : kUnlimited;
  for (const Side& side : sides_) {
    const SourceInfo& info = side.source->info();
    if (const std::optional<uint64_t> frames = info.most_frames ? info.most_frames : info.promised_frames) {
      pairs = std::min(pairs, frames_after_skip(*frames, side.skip));
    }
  }
  return pairs == kUnlimited ? std::nullopt : std::optional(pairs);
}

// An error if the run is sure to reach the partial frame, and else a warning.
void Inputs::check_raw_size(const Side& side, const Side& other) const {
  const SourceInfo& info = side.source->info();
  if (info.size_problem.empty()) return;
  const uint64_t whole = frames_after_skip(info.most_frames.value_or(0), side.skip);
  const SourceInfo& other_info = other.source->info();
  const uint64_t other_frames =
      other_info.most_frames.value_or(0) + (other_info.size_problem.empty() ? 0 : 1);
  const bool limit_stops = settings_.max_pairs > 0 && settings_.max_pairs <= whole;
  const bool other_may_stop = frames_after_skip(other_frames, other.skip) <= whole;
  if (whole == 0 || !(limit_stops || other_may_stop)) fail("{}", info.size_problem);
  warn_(info.size_problem);
}

void Inputs::match_depths(const WarningSink& announce) {
  const int depth = std::max(sides_[0].source->info().format.depth, sides_[1].source->info().format.depth);
  for (Side& side : sides_) {
    const SourceInfo& info = side.source->info();
    if (info.format.depth == depth) continue;
    const bool repeat_top_bits = info.colour.range == Range::kFull && !settings_.widen_by_shift_only;
    announce(fmt::format("\"{}\" is converted from {} to {} bits by a left shift{}", info.path,
                         info.format.depth, depth, repeat_top_bits ? " that repeats luma's top bits" : ""));
    side.source = widen(std::move(side.source), depth, repeat_top_bits);
  }
}

}  // namespace lockstep::input

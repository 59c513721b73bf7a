#include "input/inputs.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "input/open_source.h"
#include "input/pairer.h"

namespace lockstep::input {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t frames_after_skip(uint64_t frames, uint32_t skip) {
  return frames - std::min<uint64_t>(frames, skip);
}

void check_rates(const SourceInfo& reference, const SourceInfo& distorted, const WarningSink& warn) {
  constexpr double kSpellingError = 1e-5;  // 2997:100 means 30000:1001
  if (reference.frame_rate && distorted.frame_rate &&
      std::abs(*reference.frame_rate / *distorted.frame_rate - 1) > kSpellingError) {
    warn(
        fmt::format("the frame rates differ: \"{}\" has {:g} and \"{}\" has {:g}; frames are paired by order",
                    reference.path, *reference.frame_rate, distorted.path, *distorted.frame_rate));
  }
}

std::vector<int64_t> converted_times(Source& source, const Recipe& recipe) {
  return recipe.deinterlacing == Deinterlacing::kNone
             ? source.packet_times()
             : deinterlaced_times(source.packet_times(), recipe.deinterlacing);
}

}  // namespace

Inputs::Inputs(InputSettings settings, std::vector<Voice> voices, unsigned threads)
    : settings_(std::move(settings)), threads_(threads) {
  if (settings_.distorted.empty()) fail("there is no distorted video");
  std::vector<std::string> paths{settings_.reference};
  paths.insert(paths.end(), settings_.distorted.begin(), settings_.distorted.end());
  std::vector<std::unique_ptr<ByteSource>> bytes = open_byte_sources(paths, voices.front().announce);

  // More than 16 only cost memory. A decoder's threads often wait for each other, so each gets twice its
  // share.
  const auto decoder_threads =
      static_cast<unsigned>(std::clamp<size_t>(2 * size_t{threads} / paths.size(), 1, 16));

  // Opening a compressed file decodes its first frames. Pipes must stay on this thread.
  const auto is_file = [](const auto& source) { return source->remaining().has_value(); };
  const bool side_by_side = threads > 1 && std::ranges::all_of(bytes, is_file);
  const std::launch policy =
      side_by_side ? std::launch::async | std::launch::deferred : std::launch::deferred;
  std::vector<std::future<std::unique_ptr<Source>>> sources;
  sources.reserve(bytes.size());
  for (std::unique_ptr<ByteSource>& source : bytes) {
    // Not as an argument, which libstdc++ loses when no thread starts and it defers the call.
    sources.push_back(std::async(policy, [&source, this, decoder_threads] {
      return open_source(std::move(source), settings_, decoder_threads);
    }));
  }
  const auto open = [&](size_t index, uint32_t skip) {
    std::unique_ptr<Source> source = sources[index].get();
    SourceInfo info = source->info();
    return Video{std::move(source), std::move(info), skip};
  };
  reference_ = open(0, settings_.skip_reference);
  for (size_t i = 0; i < voices.size(); ++i)
    renditions_.push_back({open(i + 1, settings_.skip_distorted), std::move(voices[i])});

  if (!settings_.raw_format) return;
  const auto fits = [&](const Video& video) { return video.info.format == *settings_.raw_format; };
  if (fits(reference_) || std::ranges::any_of(renditions_, fits, &Rendition::video)) return;
  fail("-w, -h, -p and -b say {}, but \"{}\" is {} by its header; leave these flags out",
       settings_.raw_format->describe(), reference().path, reference().format.describe());
}

const Match& Inputs::match(size_t rendition, int least_depth) {
  auto& [video, voice, match, forecast] = renditions_.at(rendition);
  check_raw_size(reference_, video, voice);
  check_raw_size(video, reference_, voice);
  match = match_videos(reference(), video.info, settings_, least_depth, voice);
  const bool timed = clock_for(reference(), video.info, settings_).has_value();
  if (!timed && settings_.pairing == Pairing::kAuto && !settings_.deinterlace)
    check_rates(reference(), video.info, voice.warn);
  return match;
}

bool Inputs::pair_alike(size_t one, size_t other) {
  if (renditions_.at(one).match.reference != renditions_.at(other).match.reference) return false;
  const Forecast& first = forecast(one);
  const Forecast& second = forecast(other);
  return (first.by_order && second.by_order) || (first.matches && first.matches == second.matches);
}

const Inputs::Forecast& Inputs::forecast(size_t index) {
  auto& [video, voice, match, forecast] = renditions_.at(index);
  if (forecast) return *forecast;
  if (settings_.align) return forecast.emplace(Forecast());
  const std::optional<Clock> clock =
      clock_for(converted(reference(), match.reference), converted(video.info, match.distorted), settings_);
  const bool automatic = settings_.pairing == Pairing::kAuto;
  if (!clock) return forecast.emplace(Forecast{.by_order = true});
  // Pipes pair by order or not at all.
  if (!reference().seekable || !video.info.seekable) return forecast.emplace(Forecast{.by_order = automatic});

  const Timelines timelines(*clock,
                            after(converted_times(*reference_.source, match.reference), reference_.skip),
                            after(converted_times(*video.source, match.distorted), video.skip));
  if (automatic &&
      (timelines.reference_frames() == timelines.distorted_frames() || timelines.agree_in_order()))
    return forecast.emplace(Forecast{.by_order = true});
  return forecast.emplace(Forecast{.matches = timelines.exact_matches()});
}

bool Inputs::pairs_can_be_sought() {
  if (settings_.deinterlace || !reference_.source->skips_by_seeking()) return false;
  for (size_t i = 0; i < renditions_.size(); ++i) {
    if (!renditions_[i].video.source->skips_by_seeking() || !forecast(i).by_order) return false;
  }
  return true;
}

bool Inputs::prefers_hardware_decoding() const {
  return settings_.hardware_decoding != HardwareDecoding::kOff;
}

std::optional<uint64_t> Inputs::expected_pairs(size_t rendition) const {
  uint64_t pairs = settings_.max_pairs > 0 ? settings_.max_pairs : kUnlimited;
  if (settings_.pause_at > 0) pairs = std::min<uint64_t>(pairs, settings_.pause_at);
  const Video& distorted = renditions_.at(rendition).video;
  for (const Video* video : {&distorted, &reference_}) {
    const SourceInfo& info = video->info;
    const std::optional<uint64_t> frames = info.most_frames ? info.most_frames : info.promised_frames;
    if (!frames) continue;
    pairs = std::min(pairs, frames_after_skip(*frames, video->skip));
    if (info.kind == Kind::kDecoded) break;  // each of its frames gets a pair, whatever the reference's rate
  }
  return pairs == kUnlimited ? std::nullopt : std::optional(pairs);
}

// An error if the run is sure to reach the partial frame, and else a warning.
void Inputs::check_raw_size(const Video& side, const Video& other, const Voice& voice) const {
  const SourceInfo& info = side.info;
  if (info.size_problem.empty()) return;
  const uint64_t whole = frames_after_skip(info.most_frames.value_or(0), side.skip);
  const SourceInfo& other_info = other.info;
  const uint64_t other_frames =
      other_info.most_frames.value_or(0) + (other_info.size_problem.empty() ? 0 : 1);
  const bool limit_stops = settings_.max_pairs > 0 && settings_.max_pairs <= whole;
  const bool other_may_stop = frames_after_skip(other_frames, other.skip) <= whole;
  if (whole == 0 || !(limit_stops || other_may_stop)) fail("{}", info.size_problem);
  voice.warn(info.size_problem);
}

}  // namespace lockstep::input

#include "video/pair/inputs.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <utility>

#include "core/fail.h"
#include "video/pair/pairer.h"
#include "video/playlist/playlist.h"
#include "video/read/messages.h"
#include "video/read/open_source.h"
#include "video/read/raw_source.h"

namespace lockstep::video {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t frames_after_skip(uint64_t frames, uint32_t skip) {
  return frames - std::min<uint64_t>(frames, skip);
}

void check_rates(const SourceInfo& reference, const SourceInfo& distorted, const WarningSink& report) {
  constexpr double kSpellingError = 1e-5;  // 2997:100 means 30000:1001
  if (reference.frame_rate && distorted.frame_rate &&
      std::abs(*reference.frame_rate / *distorted.frame_rate - 1) > kSpellingError) {
    report(
        diagnose(kRatesDiffer, reference.path, *reference.frame_rate, distorted.path, *distorted.frame_rate));
  }
}

std::vector<int64_t> converted_times(Source& source, const Recipe& recipe) {
  return recipe.deinterlacing == Deinterlacing::kNone
             ? source.packet_times()
             : deinterlaced_times(source.packet_times(), recipe.deinterlacing);
}

struct Opened {
  std::unique_ptr<Source> source;
  std::vector<Diagnostic> diagnostics;  // held back, since videos are opened on other threads
};

// `bytes` is null for a playlist or an image sequence.
Opened open_one(const std::string& path, std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                const DecoderSettings& decoding) {
  Opened opened;
  const auto keep = [&](const Diagnostic& diagnostic) { opened.diagnostics.push_back(diagnostic); };
  opened.source = bytes ? open_source(std::move(bytes), settings, decoding)
                        : open_segmented(path, settings, decoding, keep);
  return opened;
}

// The reference comes first.
std::vector<Opened> open_all(const InputSettings& settings, unsigned threads, const WarningSink& report) {
  std::vector<std::string> paths{settings.reference};
  paths.insert(paths.end(), settings.distorted.begin(), settings.distorted.end());
  std::vector<std::string> plain_paths;
  std::ranges::remove_copy_if(paths, std::back_inserter(plain_paths), playlist::names_segments);
  std::vector<std::unique_ptr<ByteSource>> bytes = open_byte_sources(plain_paths, report);

  // Opening a compressed file decodes its first frames. Pipes must stay on this thread.
  const auto is_file = [](const auto& source) { return source->remaining().has_value(); };
  const bool side_by_side = threads > 1 && std::ranges::all_of(bytes, is_file);
  const std::launch policy =
      side_by_side ? std::launch::async | std::launch::deferred : std::launch::deferred;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (i == bytes.size() || bytes[i]->path() != paths[i])
      bytes.insert(bytes.begin() + static_cast<ptrdiff_t>(i), nullptr);
  }

  std::vector<std::future<Opened>> futures;
  for (size_t i = 0; i < paths.size(); ++i) {
    // More than 16 threads only cost memory. A decoder's threads often wait for each other, so each gets
    // twice its share.
    const DecoderSettings decoding{
        .threads = static_cast<unsigned>(std::clamp<size_t>(2 * size_t{threads} / paths.size(), 1, 16)),
        .stream = i == 0 ? settings.stream_reference : settings.stream_distorted,
        .stream_flag = i == 0 ? "--stream_ref" : "--stream_dist",
        .no_film_grain = settings.no_film_grain,
        .allow_errors = settings.allow_decode_errors,
        .require_hardware = settings.hardware_decoding == HardwareDecoding::kOn};
    // The bytes are no argument, since libstdc++ loses those when no thread starts and it defers the call.
    futures.push_back(std::async(
        policy, [&, i, decoding] { return open_one(paths[i], std::move(bytes[i]), settings, decoding); }));
  }
  std::vector<Opened> opened;
  opened.reserve(futures.size());
  for (std::future<Opened>& future : futures) opened.push_back(future.get());
  return opened;
}

}  // namespace

Inputs::Inputs(InputSettings settings, std::vector<WarningSink> sinks, unsigned threads)
    : settings_(std::move(settings)), threads_(threads) {
  if (settings_.distorted.empty()) fail("there is no distorted video");
  std::vector<Opened> opened = open_all(settings_, threads, sinks.front());
  const auto video = [&](size_t index, uint32_t skip) {
    SourceInfo info = opened[index].source->info();
    return Video{std::move(opened[index].source), std::move(info), skip};
  };
  reference_ = video(0, settings_.skip_reference);
  for (size_t i = 0; i < sinks.size(); ++i) {
    std::ranges::for_each(opened[0].diagnostics, sinks[i]);
    std::ranges::for_each(opened[i + 1].diagnostics, sinks[i]);
    renditions_.push_back({video(i + 1, settings_.skip_distorted), std::move(sinks[i])});
  }

  if (!settings_.raw_format) return;
  const auto fits = [&](const Video& each) { return each.info.format == *settings_.raw_format; };
  if (fits(reference_) || std::ranges::any_of(renditions_, fits, &Rendition::video)) return;
  fail(kRawFlagsUnused, settings_.raw_format->describe(), reference().path, reference().format.describe());
}

void Inputs::correct_transfers(const std::string& reference, const std::string& distorted) {
  if (!reference.empty()) reference_.info.colour.transfer = reference;
  if (distorted.empty()) return;
  for (Rendition& rendition : renditions_) rendition.video.info.colour.transfer = distorted;
}

const Match& Inputs::match(size_t rendition, int least_depth) {
  auto& [video, report, match, forecast] = renditions_.at(rendition);
  check_raw_size(reference_, video, report);
  check_raw_size(video, reference_, report);
  match = match_videos(reference(), video.info, settings_, least_depth, report);
  const bool timed = clock_for(reference(), video.info, settings_).has_value();
  if (!timed && settings_.pairing == Pairing::kAuto && !settings_.deinterlace)
    check_rates(reference(), video.info, report);
  return match;
}

bool Inputs::pair_alike(size_t one, size_t other) {
  if (renditions_.at(one).match.reference != renditions_.at(other).match.reference) return false;
  const Forecast& first = forecast(one);
  const Forecast& second = forecast(other);
  return (first.by_order && second.by_order) || (first.matches && first.matches == second.matches);
}

const Inputs::Forecast& Inputs::forecast(size_t index) {
  auto& [video, report, match, forecast] = renditions_.at(index);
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
  return pairs == kUnlimited ? std::nullopt : std::optional(std::min(pairs, kMaxFrames));
}

// Bytes beyond the last whole frame mean a cut file or wrong flags. The run goes on only if it may stop
// before them, and something shows that the flags are right.
void Inputs::check_raw_size(const Video& side, const Video& other, const WarningSink& report) const {
  const SourceInfo& info = side.info;
  if (info.extra_bytes == 0) return;
  const uint64_t whole = frames_after_skip(info.most_frames.value_or(0), side.skip);
  const uint64_t other_frames = other.info.most_frames.value_or(0) + (other.info.extra_bytes > 0 ? 1 : 0);
  const bool limit_stops = settings_.max_pairs > 0 && settings_.max_pairs <= whole;
  const bool other_may_stop = frames_after_skip(other_frames, other.skip) <= whole;
  const bool flags_are_right = settings_.as_is || info.format_confirmed ||
                               (other.info.kind != Kind::kRaw && other.info.format == info.format);
  if (whole == 0 || !(limit_stops || other_may_stop) || !flags_are_right) fail_for_raw_size(info);
  report(diagnose(kPartialLastFrame, info.path, *info.most_frames, info.extra_bytes));
}

}  // namespace lockstep::video

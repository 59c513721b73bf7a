#include "app/search/source_video.h"

#include <filesystem>

#include "app/chunk/digests.h"
#include "app/job/colours.h"
#include "app/job/files.h"
#include "app/search/messages.h"
#include "core/fail.h"
#include "core/os/paths.h"
#include "core/thread_pool.h"
#include "video/match/frame_rate.h"
#include "video/pair/pipeline.h"
#include "video/pair/track.h"
#include "video/read/byte_source.h"
#include "video/read/checkpoint.h"
#include "video/read/open_videos.h"

namespace lockstep::search {
namespace {

video::Video open_one_file(const video::InputSettings& input, unsigned threads, const WarningSink& report) {
  const std::string& path = input.reference;
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (video::names_standard_input(path) || (status && status->kind != os::FileKind::kRegular) ||
      job::files_read({.input = input}).size() > 1)
    fail(kSourceNotAFile, path);
  return std::move(video::open_videos(input, threads, report).front());
}

class HeldPictures final : public video::Source {
 public:
  HeldPictures(video::SourceInfo info, std::vector<Picture> pictures)
      : info_(std::move(info)), pictures_(std::move(pictures)) {}

  const video::SourceInfo& info() const override { return info_; }
  void start(const video::Destination& /*destination*/) override {}
  uint64_t skip(uint64_t count, const WarningSink& report) override { return discard(count, report); }

  std::optional<video::Frame> next(const WarningSink& /*report*/) override {
    if (next_ == std::ssize(pictures_)) return std::nullopt;
    const int64_t index = next_++;
    return video::Frame{.picture = pictures_[index], .time = index};
  }

 private:
  video::SourceInfo info_;
  std::vector<Picture> pictures_;
  int64_t next_ = 0;
};

}  // namespace

SourceVideo::SourceVideo(const job::Settings& settings, const WarningSink& report)
    : input_(settings.input),
      threads_(settings.threads.value_or(usable_cores())),
      video_(open_one_file(input_, threads_, report)),
      info_(video::interpreted(video_.info(), job::corrected_tags(settings.colours[0]))) {
  const ColourSpace& flags = settings.colours[0];
  if (!flags.primaries.empty()) info_.colour.primaries = flags.primaries;
  if (!flags.transfer.empty()) info_.colour.transfer = flags.transfer;

  frames_ = info_.most_frames ? *info_.most_frames : video_.packet_times().size();
  if (frames_ == 0) fail("\"{}\" has no frames", info_.path);
  // FFmpeg assumes this rate for raw video.
  constexpr double kFfmpegsRate = 25;
  frame_rate_ =
      video::shown_rate(info_.frame_rate, {}).value_or(video::ShownRate{kFfmpegsRate}).frames_per_second;
  const auto changed = std::filesystem::last_write_time(info_.path).time_since_epoch().count();
  fingerprint_ = fmt::format("{} {}", chunk::digest_of_file(info_.path), static_cast<int64_t>(changed));
}

video::Video SourceVideo::reopen() const {
  return video::Video(video_.open_another(), [this] { return video_.open_another(); });
}

video::Video SourceVideo::replay(std::vector<Picture> pictures) const {
  const video::SourceInfo info{.path = info_.path,
                               .format = info_.format,
                               .scan = info_.scan,
                               .bottom_field_first = info_.bottom_field_first,
                               .colour = info_.rgb ? colour_read() : video_.info().colour,
                               .frame_rate = info_.frame_rate,
                               .sample_aspect = info_.sample_aspect,
                               .seekable = true,
                               .most_frames = pictures.size()};
  const auto open = [info, pictures = std::move(pictures)] {
    return std::make_unique<HeldPictures>(info, pictures);
  };
  return video::Video(open(), open);
}

video::Colour SourceVideo::colour_read() const {
  if (!info_.rgb) return info_.colour;
  return {video::Range::kLimited, "bt709", info_.colour.primaries, info_.colour.transfer};
}

void SourceVideo::read(uint64_t first, uint64_t end, Planes planes,
                       const std::function<bool(const Picture&)>& visit) const {
  const video::Recipe recipe{.format = info_.format,
                             .range = info_.rgb
                                          ? video::Range::kLimited
                                          : std::max(video_.info().colour.range, video::Range::kLimited),
                             .matrix = info_.rgb ? colour_read().matrix : "",
                             .scaler = video::Scaler().flags,
                             .resampled = info_.rgb,
                             .filtered = info_.rgb};
  video::Video video = reopen();
  video::Track track(video::Pipeline(input_, /*threads=*/0, /*videos=*/1)
                         .open(video, recipe, {.chroma = planes == Planes::kAll}),
                     ignore_warning);
  for (uint64_t index = first; index < end; ++index) {
    video::Checkpoint::pass();
    const video::Frame* frame = track.at(index);
    if (track.damage()) throw Error(track.damage()->code(), track.damage()->diagnostic());
    if (frame == nullptr || !visit(frame->picture)) return;
  }
}

}  // namespace lockstep::search

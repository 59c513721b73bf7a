#include "video/ffmpeg/decoded_source.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "video/ffmpeg/decoded_video.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {
namespace {

class DecodedSource final : public video::Source {
 public:
  // This constructor defers opening a decoder until a frame is wanted.
  explicit DecodedSource(std::shared_ptr<DecodedVideo> video)
      : video_(std::move(video)), pending_diagnostics_(video_->opening_diagnostics()) {}

  DecodedSource(std::shared_ptr<DecodedVideo> video, std::unique_ptr<StreamDecoder> stream,
                StreamDecoder::Output first)
      : video_(std::move(video)),
        stream_(std::move(stream)),
        next_output_(std::move(first)),
        pending_diagnostics_(video_->opening_diagnostics()) {}

  ~DecodedSource() override {
    const LogScope scope;
    next_output_.reset();
    video_->keep_idle(std::move(stream_));
  }
  DecodedSource(const DecodedSource&) = delete;
  DecodedSource& operator=(const DecodedSource&) = delete;

  const video::SourceInfo& info() const override { return video_->info(); }

  Opener opener() const override {
    if (!info().seekable) return {};
    return [video = video_] { return std::make_unique<DecodedSource>(video); };
  }

  void start(const video::Destination& destination) override {
    const LogScope scope;
    if (destination.decoders && destination.decoders->engines(info()) > 0)
      move_to_device(std::static_pointer_cast<const Hardware>(destination.decoders));
  }

  std::optional<video::Frame> next(const WarningSink& report) override {
    for (const Diagnostic& diagnostic : std::exchange(pending_diagnostics_, {})) report(diagnostic);
    seek(number_);
    StreamDecoder::Output output = take_due();
    if (const Damage inherited = std::exchange(skipped_damage_, {});
        inherited && !output.damage && output.frame && !starts_afresh(*output.frame))
      output.damage = {
          fmt::format("it is predicted from a damaged frame that was skipped ({})", inherited.cause),
          inherited.segment};
    if (output.damage) report_damage(output.damage, report);
    if (!output.frame) return std::nullopt;
    if (hardware_ && !video_->settings().no_film_grain && lacks_film_grain(*output.frame))
      fail(video::kFilmGrainOnGpu, info().path, number_);
    if (info().scan == video::Scan::kProgressive && is_interlaced(*output.frame) &&
        !std::exchange(interlacing_seen_, true))
      report(diagnose(video::kTurnsInterlaced, info().path, number_));
    return video::Frame{
        .time = time_of(output),
        .bitrate = stream_->bitrate(),
        .decoded = std::make_shared<Decoded>(Decoded{std::move(output.frame), number_++, video_->upright()})};
  }

  uint64_t skip(uint64_t count, const WarningSink& /*report*/) override {
    const uint64_t first = number_;
    seek(first + count);
    while (number_ < first + count && pass_over(take_due())) ++number_;
    return number_ - first;
  }

  bool skips_by_seeking() override { return info().scan != video::Scan::kInterlaced && index().exact; }

  std::vector<int64_t> packet_times() override { return index().frames; }

  std::optional<std::vector<uint64_t>> entry_frames() override {
    std::vector<uint64_t> numbers;
    for (const int64_t time : index().entries)
      numbers.push_back(std::ranges::lower_bound(index().frames, time) - index().frames.begin());
    return numbers;
  }

  double bitrate(uint64_t first, uint64_t end) override {
    return video_->totals_of(first, end)
        .bitrate(info().time_base ? info().time_base->value() : 0, info().frame_rate.value_or(0));
  }

  std::vector<video::CodedFrame> coded_frames() override { return video_->coded_frames(); }

 private:
  static bool starts_afresh(const AVFrame& frame) {
    return is_key_frame(frame) && frame.pict_type == AV_PICTURE_TYPE_I;
  }

  const PacketIndex& index() {
    if (index_ == nullptr) index_ = &video_->index();
    return *index_;
  }

  int64_t time_of(const StreamDecoder::Output& output) const { return output.time - video_->origin(); }

  StreamDecoder::Output take() {
    const LogScope scope;
    if (!stream_) restart();
    return next_output_ ? *std::exchange(next_output_, std::nullopt) : stream_->next();
  }

  // Damage in a frame that is skipped spreads to those that follow, up to the next key frame.
  bool pass_over(const StreamDecoder::Output& output) {
    if (output.damage || (output.frame && starts_afresh(*output.frame))) skipped_damage_ = output.damage;
    return output.frame != nullptr;
  }

  void move_to_device(const std::shared_ptr<const Hardware>& hardware) {
    try {
      std::unique_ptr<StreamDecoder> session = video_->take_idle(*hardware);
      std::optional<StreamDecoder::Output> first;
      if (!session) {
        session = video_->open(hardware);
        video_->check_first_frame(*hardware, first.emplace(session->next()));
      }
      must_seek_ = !first;
      next_output_ = std::move(first);
      stream_ = std::move(session);
      hardware_ = hardware;
      if (!hardware->report_errors(info()))
        pending_diagnostics_.push_back(diagnose(video::kDecodedOnGpu, info().path));
    } catch (const Error& error) {
      if (video_->settings().require_hardware) fail(video::kGpuCannotDecode, info().path, error.what());
      pending_diagnostics_.push_back(diagnose(video::kDecodedInSoftware, info().path, error.what()));
    }
  }

  // Seeks to the frame `goal` if an exact entry point lies between here and there. If the seek fails,
  // decoding restarts from the first frame.
  void seek(uint64_t goal) {
    constexpr uint64_t kWorthAnIndex = 16;
    if (!must_seek_ && (goal < number_ + kWorthAnIndex || seeking_fails_ || !skips_by_seeking())) return;
    const std::vector<int64_t>& frames = index().frames;
    goal = std::min<uint64_t>(goal, frames.size() - 1);
    const auto after = std::ranges::upper_bound(index().entries, frames[goal]);
    const bool leaps = after != index().entries.begin() && number_<goal&& * std::prev(after)> frames[number_];
    if (!std::exchange(must_seek_, false) && !leaps) return;
    if (enter_before(goal, /*entries_passed=*/0)) return;
    restart();
    number_ = 0;
  }

  // Seeks to an entry point and decodes up to `goal`, whose timestamp confirms the position. Containers may
  // seek by decoding time or by presentation time, so the previous entry point is tried too.
  bool enter_before(uint64_t goal, int entries_passed) {
    constexpr int kTries = 2;
    const LogScope scope;
    if (!stream_) restart();
    const int64_t time = index().frames[goal];
    const std::vector<int64_t>& entries = index().entries;
    const ptrdiff_t nearest = std::ranges::upper_bound(entries, time) - entries.begin() - 1 - entries_passed;
    for (ptrdiff_t entry = nearest; entry >= 0 && entry > nearest - kTries; --entry) {
      next_output_.reset();
      if (!stream_->seek(entries[entry] + video_->origin(), index().parameter_sets)) break;
      skipped_damage_ = {};
      for (next_output_ = stream_->next(); next_output_->frame && time_of(*next_output_) < time;
           next_output_ = stream_->next())
        pass_over(*next_output_);
      if (next_output_->frame && time_of(*next_output_) == time && !next_output_->damage &&
          !skipped_damage_) {
        number_ = goal;
        return sought_ = true;
      }
    }
    // Seeking is given up, since each further failure would cost decoding all the earlier frames again.
    seeking_fails_ = true;
    return false;
  }

  void restart() {
    const LogScope scope;
    next_output_.reset();
    stream_.reset();
    stream_ = video_->open(hardware_);
    // The first frame is always decoded, since some encoders say only there how their streams must be
    // decoded.
    next_output_ = stream_->next();
    skipped_damage_ = {};
    sought_ = false;
  }

  // Returns the frame that the index says is next. After a seek into an open GOP, FFmpeg's H.264 decoder may
  // drop a frame that a whole decode gives, so this retries from further back.
  StreamDecoder::Output take_due() {
    StreamDecoder::Output output = take();
    if (!sought_ || number_ >= index().frames.size() || output.damage ||
        (output.frame && time_of(output) == index().frames[number_]))
      return output;
    if (enter_before(number_, /*entries_passed=*/1)) return take();
    restart();
    for (uint64_t passed = 0; passed < number_ && pass_over(take());) ++passed;
    return take();
  }

  void report_damage(const Damage& damage, const WarningSink& report) {
    constexpr uint64_t kMostListed = 1000;
    if (!video_->settings().allow_errors) fail(video::kDamagedFrame, info().path, number_, damage.describe());
    if (++damaged_frames_ <= kMostListed)
      report(diagnose(video::kDamageAllowed, info().path, number_, damage.describe()));
    if (damaged_frames_ == kMostListed) report(diagnose(video::kMoreDamageAllowed, info().path));
  }

  std::shared_ptr<DecodedVideo> video_;
  // `video_` owns the index.
  const PacketIndex* index_ = nullptr;

  std::shared_ptr<const Hardware> hardware_;
  std::unique_ptr<StreamDecoder> stream_;
  std::optional<StreamDecoder::Output> next_output_;
  uint64_t number_ = 0;
  uint64_t damaged_frames_ = 0;
  // If true, the decoder was taken over from another source, and must seek before it is read.
  bool must_seek_ = false;
  // If true, the decoder has sought, so its frames are checked against the index.
  bool sought_ = false;
  bool seeking_fails_ = false;
  bool interlacing_seen_ = false;
  Damage skipped_damage_;
  // These diagnostics are reported with the next frame.
  std::vector<Diagnostic> pending_diagnostics_;
};

}  // namespace

std::unique_ptr<video::Source> open_decoded(video::Parts parts, const video::DecoderSettings& settings) {
  capture_log();
  const LogScope scope;
  const std::string path = parts.front()->path();
  video::Parts start = fork(parts);
  auto stream = std::make_unique<StreamDecoder>(std::move(parts), settings);
  StreamDecoder::Output first = stream->next();
  auto video = std::make_shared<DecodedVideo>(std::move(start), settings, path, *stream, first);
  return std::make_unique<DecodedSource>(std::move(video), std::move(stream), std::move(first));
}

}  // namespace lockstep::ffmpeg

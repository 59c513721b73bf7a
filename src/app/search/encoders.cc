#include "app/search/encoders.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

constexpr Levels kX264{.best = 1, .worst = 51, .fine_step = 0.1, .usual = 26, .doubling = 6};
constexpr Levels kH26xQp{.best = 1, .worst = 51, .usual = 28, .doubling = 6};
constexpr Levels kAv1Crf{.best = 1, .worst = 63, .usual = 39, .doubling = 12};
constexpr Levels kVp8Crf{.best = 4, .worst = 63, .usual = 24, .doubling = 15};
constexpr Levels kQuantizerIndex{.best = 1, .worst = 255, .usual = 110, .doubling = 44};

struct KnownEncoder {
  std::string_view name;
  std::string_view flags;
  std::string_view mode_args;
  Levels levels;
  std::string_view av1an_prefix;
};

constexpr std::string_view kNvencMode = "-rc vbr -b:v 0";
constexpr std::array kKnownEncoders{
    KnownEncoder{"libx264", "-crf", "", kX264, "x264 --crf "},
    KnownEncoder{"libx265", "-crf", "", kX264, "x265 --crf "},
    KnownEncoder{"libsvtav1", "-crf", "", kAv1Crf, "svt-av1 --crf "},
    KnownEncoder{"libaom-av1", "-crf", "-b:v 0", kAv1Crf, "aom --cq-level="},
    KnownEncoder{"librav1e", "-qp", "", kQuantizerIndex, "rav1e --quantizer "},
    KnownEncoder{"libvpx-vp9", "-crf", "-b:v 0", kAv1Crf, "vpx --cq-level="},
    // VP8 has no pure constant quality mode, only one capped by a bitrate, so the cap is set very high.
    KnownEncoder{"libvpx", "-crf", "-b:v 200M", kVp8Crf, ""},
    KnownEncoder{"h264_nvenc", "-cq", kNvencMode, kH26xQp, ""},
    KnownEncoder{"hevc_nvenc", "-cq", kNvencMode, kH26xQp, ""},
    KnownEncoder{"av1_nvenc", "-cq", kNvencMode, kAv1Crf, ""},
    KnownEncoder{"h264_qsv", "-global_quality:v", "", kH26xQp, ""},
    KnownEncoder{"hevc_qsv", "-global_quality:v", "", kH26xQp, ""},
    KnownEncoder{"av1_qsv", "-global_quality:v", "", kH26xQp, ""},
    KnownEncoder{"vp9_qsv", "-global_quality:v", "", kH26xQp, ""},
    KnownEncoder{"h264_amf", "-qp_i -qp_p -qp_b", "-rc cqp", kH26xQp, ""},
    KnownEncoder{"hevc_amf", "-qp_i -qp_p", "-rc cqp", kH26xQp, ""},
    KnownEncoder{"av1_amf", "-qp_i -qp_p", "-rc cqp", kQuantizerIndex, ""},
    KnownEncoder{"h264_vaapi", "-qp", "-rc_mode CQP", kH26xQp, ""},
    KnownEncoder{"hevc_vaapi", "-qp", "-rc_mode CQP", kH26xQp, ""},
    KnownEncoder{"av1_vaapi", "-global_quality:v", "-rc_mode CQP", kQuantizerIndex, ""},
    KnownEncoder{"vp9_vaapi", "-global_quality:v", "-rc_mode CQP", kQuantizerIndex, ""}};

// Levels are rounded to millionths, which absorbs the error of adding up tenths.
constexpr double kResolution = 1e6;

}  // namespace

double Levels::nearest(double level, double grid) const { return at_most(level + grid / 2, grid); }

double Levels::at_most(double level, double grid) const {
  const double steps = std::floor((std::clamp(level, best, worst) - best) / grid + 1 / kResolution);
  return std::round((best + steps * grid) * kResolution) / kResolution;
}

std::string Encoder::setting_text(double level) const { return fmt::format("{:.10g}", setting(level) + 0.0); }

Encoder encoder_for(const Request& request) {
  Encoder encoder{.name = request.encoder, .higher_is_better = request.higher_is_better};
  const auto* known = std::ranges::find(kKnownEncoders, request.encoder, &KnownEncoder::name);
  if (known != kKnownEncoders.end()) {
    encoder.flags = split_words(known->flags);
    encoder.levels = known->levels;
  }
  const bool as_known = known != kKnownEncoders.end() && !request.higher_is_better &&
                        (request.quality_flag.empty() || request.quality_flag == known->flags);
  if (as_known) {
    encoder.mode_args = split_words(known->mode_args);
    encoder.av1an_prefix = known->av1an_prefix;
  } else if (request.quality_flag.empty() || !request.quality_range) {
    fail_usage(kEncoderUnknown, request.encoder);
  } else {
    encoder.flags = {request.quality_flag};
  }

  Levels& levels = encoder.levels;
  if (request.quality_range) {
    const auto [one, other] = *request.quality_range;
    levels.best = std::min(encoder.setting(one), encoder.setting(other));
    levels.worst = std::max(encoder.setting(one), encoder.setting(other));
    // x264 would silently treat any higher setting as its highest.
    if (as_known && request.quality_flag.empty() && levels.worst > known->levels.worst)
      fail_usage("--quality_range: the settings of {} end at {}", encoder.name, known->levels.worst);
  }
  if (!as_known) {
    constexpr double kUsualDoublings = 6;
    levels = {.best = levels.best,
              .worst = levels.worst,
              .usual = (levels.best + levels.worst) / 2,
              .doubling = (levels.worst - levels.best) / kUsualDoublings};
  }
  if (request.quality_step) levels.step = levels.fine_step = *request.quality_step;
  levels.worst = levels.at_most(levels.worst, levels.step);
  if (levels.worst == levels.best)
    fail_usage("--quality_range has only one setting; widen it, or give a smaller --quality_step");
  levels.usual = levels.nearest(levels.usual, levels.step);
  return encoder;
}

}  // namespace lockstep::search

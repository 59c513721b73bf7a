#include "app/job/rendition.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "app/job/messages.h"
#include "core/fail.h"
#include "core/text.h"
#include "video/match/messages.h"
#include "video/read/byte_source.h"
#include "video/read/messages.h"

namespace lockstep::job {

void throw_if_error(const Diagnostic& diagnostic) {
  if (diagnostic.severity == Severity::kError) throw Error(std::errc::invalid_argument, diagnostic);
}

bool Rendition::add(const Diagnostic& diagnostic) {
  throw_if_error(diagnostic);
  if (std::ranges::count(diagnostics, diagnostic) > 0) return false;
  diagnostics.push_back(diagnostic);
  return true;
}

std::vector<std::string> Rendition::messages(Severity severity) const {
  std::vector<std::string> texts;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == severity) texts.push_back(diagnostic.message);
  }
  return texts;
}

bool Rendition::ends_early() const {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& diagnostic) {
    return is(diagnostic, video::kEndedEarly) || is(diagnostic, video::kFewerFramesThanPromised);
  });
}

void Rendition::require_score(size_t model, Predictor& predictor, uint32_t frame) const {
  if (std::isfinite(predictor.score(frame))) return;
  const std::vector<std::string> features = predictor.undefined_inputs(frame);
  fail(kUndefinedScore, video.path, frame, model_labels.at(model),
       features.empty() ? "the result of its formula" : fmt::to_string(fmt::join(features, " and ")));
}

void Rendition::summarise(unsigned subsample) {
  summaries = predict(models, table, range(subsample), format);
  model_names.clear();
  for (size_t i = 0; i < models.size(); ++i) {
    model_names.push_back(models[i].name());
    if (std::isfinite(summaries[i].score.mean)) continue;
    Predictor predictor(models[i], table, format);
    range(subsample).for_each([&](uint32_t frame) { require_score(i, predictor, frame); });
  }
}

// The files may be gone, as when chunks are merged, so this goes by the path alone.
std::string rendition_name(const std::string& path) {
  if (video::names_standard_input(path)) return "stdin";
  for (const std::string_view mark : {".mpd#", ".m3u8#"}) {
    const size_t at = lower_case(path).find(mark);
    if (at == std::string::npos) continue;
    std::string variant = path.substr(at + mark.size());
    if (extension_of(variant) == ".m3u8") variant.erase(variant.rfind('.'));
    std::ranges::replace(variant, '/', '_');
    return fmt::format("{}_{}", std::filesystem::path(path.substr(0, at)).filename().string(), variant);
  }
  return std::filesystem::path(path).stem().string();
}

}  // namespace lockstep::job

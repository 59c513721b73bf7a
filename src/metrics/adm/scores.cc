#include "metrics/adm/scores.h"

#include <fmt/format.h>

namespace lockstep::adm {
namespace {

constexpr size_t kMainOutputs = 3 + kScales;

}  // namespace

Totals::Totals(const std::array<Pooled, kScales>& pooled, const Format& format) : scales(pooled) {
  for (const Pooled& scale : scales) {
    all.restored += scale.restored;
    all.added += scale.added;
    all.reference += scale.reference;
  }
  const double negligible = 1e-10 * (format.width * format.height) / (1920 * 1080);
  if (all.restored < negligible) all.restored = 0;
  if (all.reference < negligible) all.reference = 0;
}

std::vector<Output> list_outputs(std::string_view log_prefix, std::string_view model_prefix,
                                 int known_to_models) {
  std::vector<Output> outputs;
  const auto add = [&](std::string_view name, Better better = Better::kHigher,
                       Output::Kind kind = Output::Kind::kScore) {
    const bool known = std::ssize(outputs) < known_to_models;
    outputs.push_back({.log_name = fmt::format("{}{}", log_prefix, name),
                       .model_name = known ? fmt::format("{}{}_score", model_prefix, name) : "",
                       .kind = kind,
                       .better = better});
  };
  const auto add_sum = [&](std::string_view name) { add(name, Better::kNeither, Output::Kind::kSum); };
  add("adm2");
  add("aim", Better::kLower);
  add("adm3");
  for (int scale = 0; scale < kScales; ++scale) add(fmt::format("adm_scale{}", scale));
  add("adm");
  add_sum("adm_num");
  add_sum("adm_den");
  for (int scale = 0; scale < kScales; ++scale) {
    add_sum(fmt::format("adm_num_scale{}", scale));
    add_sum(fmt::format("adm_den_scale{}", scale));
  }
  return outputs;
}

Columns::Columns(Planner& planner, const std::vector<Output>& outputs, const CommonOptions& options)
    : min_value_(options.min_value) {
  const size_t count = options.debug ? outputs.size() : kMainOutputs;
  for (size_t i = 0; i < count; ++i) keys_.push_back(planner.key(outputs[i].log_name));
}

void Columns::write(FrameScores& frame, const Totals& totals, double aim, double mix) const {
  auto key = keys_.begin();
  const auto put = [&](double value) { frame.set(*key++, value); };
  put(totals.adm2());
  put(aim);
  put(mix > min_value_ ? mix : min_value_);
  for (const Pooled& scale : totals.scales) put(scale.restored / scale.reference);
  if (key == keys_.end()) return;
  put(totals.adm2());
  put(totals.all.restored);
  put(totals.all.reference);
  for (const Pooled& scale : totals.scales) {
    put(scale.restored);
    put(scale.reference);
  }
}

}  // namespace lockstep::adm

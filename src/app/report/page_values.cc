#include "app/report/page_values.h"

#include <algorithm>

#include "model/feature_costs.h"

namespace lockstep::report {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(bytes.size() - at, 3);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= static_cast<uint8_t>(bytes[at + i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

PageJson costs_json(const job::Rendition& rendition, const std::string& score, uint32_t frame) {
  const auto model = std::ranges::find(rendition.models, score, &Model::name);
  if (model == rendition.models.end()) return nullptr;
  const std::optional<FeatureCosts> costs = feature_costs(*model, rendition.table, rendition.measured, frame);
  if (!costs) return nullptr;
  PageJson features = PageJson::array();
  for (const auto& [fault, points] : costs->costs) features.push_back({{"label", fault}, {"points", points}});
  return {{"perfect", costs->perfect}, {"features", std::move(features)}};
}

}  // namespace lockstep::report

#include "model/feature_costs.h"

#include <algorithm>
#include <numeric>

#include "engine/request.h"
#include "model/input_columns.h"

namespace lockstep {
namespace {

// The inputs that one metric writes change together. The model has never seen, say, one scale of VIF perfect
// and the next one poor.
struct FaultInputs {
  std::string_view fault;
  std::vector<size_t> inputs;
};

}  // namespace

std::optional<FeatureCosts> feature_costs(const Model& model, const ScoreTable& table, const Format& format,
                                          uint32_t frame) {
  std::vector<double> measured;
  std::vector<double> perfect;
  std::vector<FaultInputs> faults;
  for (const ModelInput& input : model.inputs()) {
    const Column* column = table.find(column_of_input(input, format));
    const std::optional<double> value = column != nullptr ? column->get(frame) : std::nullopt;
    if (!value) return std::nullopt;
    measured.push_back(*value);
    perfect.push_back(*value);
    const auto [metric, output] = find_output(input.output);
    if (metric == nullptr || !metric->fault || output->better == Better::kNeither) continue;
    perfect.back() = output->better == Better::kHigher ? metric->fault->perfect : 0;
    auto fault = std::ranges::find(faults, metric->fault->name, &FaultInputs::fault);
    if (fault == faults.end()) fault = faults.insert(fault, {metric->fault->name});
    fault->inputs.push_back(measured.size() - 1);
  }
  if (faults.empty()) return std::nullopt;

  const auto score = [&](const std::vector<double>& values) { return model.finish(model.raw_score(values)); };
  FeatureCosts result{.perfect = score(perfect)};
  for (const FaultInputs& fault : faults) result.costs.push_back({fault.fault});
  std::vector<size_t> order(faults.size());
  std::iota(order.begin(), order.end(), 0);
  double orders = 0;
  for (bool more = true; more; more = std::ranges::next_permutation(order).found, ++orders) {
    std::vector<double> values = perfect;
    double before = result.perfect;
    for (const size_t fault : order) {
      for (const size_t input : faults[fault].inputs) values[input] = measured[input];
      const double after = score(values);
      result.costs[fault].points += before - after;
      before = after;
    }
  }
  for (FeatureCosts::Cost& cost : result.costs) cost.points /= orders;
  std::ranges::stable_sort(result.costs, std::greater(), &FeatureCosts::Cost::points);
  return result;
}

}  // namespace lockstep

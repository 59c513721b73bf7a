// Says which of a model's features have cost a frame how many points.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lockstep/format.h"
#include "lockstep/model.h"
#include "lockstep/score_table.h"

namespace lockstep {

struct FeatureCosts {
  struct Cost {
    std::string_view fault;  // As the metric names it.
    double points = 0;
  };

  double perfect = 0;       // The frame's score if none of these metrics found a fault.
  std::vector<Cost> costs;  // The largest comes first. They add up to `perfect` less the score.
};

// The model is not linear, so what one fault costs depends on the others. Each gets its Shapley value: its
// cost, averaged over all orders in which the faults could be added. Null if no metric of the model names a
// fault, or if the frame lacks an input.
std::optional<FeatureCosts> feature_costs(const Model& model, const ScoreTable& table, const Format& format,
                                          uint32_t frame);

}  // namespace lockstep

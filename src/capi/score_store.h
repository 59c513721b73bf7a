// A context's scores: those of the metrics, those that the client imports, and the models' predictions.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <set>
#include <string_view>

#include "lockstep/plan.h"
#include "lockstep/prediction.h"
#include "lockstep/score_table.h"

namespace lockstep::capi {

class ScoreStore {
 public:
  explicit ScoreStore(WarningSink warn) : warn_(std::move(warn)) {}

  ScoreTable& table() { return table_; }

  // Throws if there is no column of that name.
  const Column& column(std::string_view name) const;

  // Records which columns the plan's metrics fill.
  void follow(const Plan& plan);
  bool is_computed(std::string_view name) const { return computed_.contains(table_.find(name)); }

  void import(std::string_view name, uint32_t frame, double value);

  // Throws if scoring that frame would overwrite an imported value.
  void check_not_imported(uint32_t frame) const;

  // Models are told apart by content, since the client may change or destroy them at any time.
  Predictor& predictor(const Model& model);

 private:
  struct KnownModel {
    Model model;
    // A model gets a table of its own if another model has taken its name.
    std::optional<ScoreTable> own_table;
    std::optional<Predictor> predictor;
  };

  KnownModel& find_or_add(const Model& model);

  WarningSink warn_;
  ScoreTable table_;
  std::optional<Format> format_;
  std::set<const Column*> computed_;
  std::set<const Column*> imported_;
  std::list<KnownModel> models_;
};

}  // namespace lockstep::capi

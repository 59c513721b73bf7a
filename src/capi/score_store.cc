#include "capi/score_store.h"

#include <vector>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "engine/steps.h"

namespace lockstep::capi {

constexpr Message kModelNameTaken{
    Severity::kWarning, "model_name_taken",
    "two models are named {name}, and logs have only the first; give the other its own name"};
namespace {

// A metric's output has one column, by whichever of its two names it is imported.
ColumnNames names_of(std::string_view name) {
  for (const Metric* metric : all_metrics()) {
    for (const Output& output : metric->outputs) {
      if (!output.model_name.empty() && (output.model_name == name || output.log_name == name)) {
        return {output.model_name, output.log_name};
      }
    }
  }
  return {std::string(name), std::string(name)};
}

}  // namespace

const Column& ScoreStore::column(std::string_view name) const {
  if (const Column* found = table_.find(name)) return *found;
  std::vector<std::string_view> known;
  for (const Column& other : table_.columns()) known.insert(known.end(), {other.name(), other.log_name()});
  fail("there are no scores named \"{}\"{}{}", name, known.empty() ? "" : "; the nearest name is ",
       nearest_name(name, known));
}

void ScoreStore::follow(const Plan& plan) {
  format_ = plan.scored_format();
  computed_.clear();
  for (const auto& planned : plan.steps().columns) computed_.insert(table_.find(planned.names.name));
  // Predictors are made anew, because the format can change the names of their inputs.
  for (KnownModel& known : models_) known.predictor.reset();
}

void ScoreStore::import(std::string_view name, uint32_t frame, double value) {
  const Column* existing = table_.find(name);
  const ColumnNames names = existing != nullptr ? ColumnNames{existing->name()} : names_of(name);
  Column& target = table_.column(names.name, names.log_name);
  if (target.get(frame)) fail("{} already has a score for frame {}", name, frame);
  imported_.insert(&target);
  target.set(frame, value);
}

void ScoreStore::check_not_imported(uint32_t frame) const {
  for (const Column* imported : imported_) {
    if (computed_.contains(imported) && imported->get(frame)) {
      fail("{} already has a score for frame {}, which a metric would overwrite", imported->name(), frame);
    }
  }
}

ScoreStore::KnownModel& ScoreStore::find_or_add(const Model& model) {
  bool name_is_taken = false;
  for (KnownModel& known : models_) {
    // A collection shares its name with its main model, but writes other columns.
    if (known.model.name() != model.name() || known.model.members().empty() != model.members().empty())
      continue;
    if (known.model.same_scores(model)) return known;
    name_is_taken = true;
  }
  KnownModel& added = models_.emplace_back(KnownModel{model});
  if (name_is_taken) {
    added.own_table.emplace();
    warn_(diagnose(kModelNameTaken, model.name()));
  }
  return added;
}

Predictor& ScoreStore::predictor(const Model& model) {
  KnownModel& known = find_or_add(model);
  if (!known.predictor)
    known.predictor.emplace(model, table_, known.own_table ? *known.own_table : table_, format_);
  return *known.predictor;
}

}  // namespace lockstep::capi

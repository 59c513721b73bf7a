#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/request.h"
#include "lockstep/prediction.h"
#include "logs/percentile.h"
#include "model/input_columns.h"

namespace lockstep {
namespace {

constexpr std::array<std::pair<std::string_view, double CollectionScore::*>, 4> kCollectionColumns{
    {{"_bagging", &CollectionScore::bagging},
     {"_stddev", &CollectionScore::stddev},
     {"_ci_p95_lo", &CollectionScore::low},
     {"_ci_p95_hi", &CollectionScore::high}}};

// A column that is looked up by name only until it exists.
class OutputColumn {
 public:
  OutputColumn(ScoreTable& table, std::string name) : table_(&table), name_(std::move(name)) {}

  std::optional<double> get(uint32_t frame) {
    if (column_ == nullptr && table_->find(name_) == nullptr) return std::nullopt;
    return column().get(frame);
  }

  // Returns the frame's stored value. A value that is there already is kept.
  double store(uint32_t frame, double value) {
    if (const auto stored = column().get(frame)) return *stored;
    column().set(frame, value);
    return value;
  }

  Column& column() {
    if (column_ != nullptr) return *column_;
    if (const Column* taken = table_->find(name_);
        taken != nullptr && find_output(taken->name()).metric != nullptr) {
      fail("a model cannot be named {}, since a metric's scores have that name", name_);
    }
    column_ = &table_->column(name_);
    return *column_;
  }

 private:
  ScoreTable* table_;
  std::string name_;
  Column* column_ = nullptr;
};

// One single model with the columns that it reads and writes.
class BoundModel {
 public:
  BoundModel(const Model& model, const ScoreTable& inputs, ScoreTable& outputs,
             const std::optional<Format>& format)
      : model_(&model), table_(&inputs), output_(outputs, model.name()), values_(model.inputs().size()) {
    for (const ModelInput& input : model.inputs()) inputs_.push_back({column_of_input(input, format)});
  }

  double raw_score(uint32_t frame) {
    if (const Input* missing = read_inputs(frame))
      fail("model {} needs {}, which has no score for frame {}", model_->name(), missing->name, frame);
    return model_->raw_score(values_);
  }

  // Predicts and stores the scores of these frames, up to the first frame that lacks an input.
  void predict_side_by_side(std::span<const uint32_t> frames, unsigned threads) {
    std::vector<double> inputs;
    size_t count = 0;
    for (; count < frames.size() && read_inputs(frames[count]) == nullptr; ++count)
      inputs.insert(inputs.end(), values_.begin(), values_.end());
    std::vector<double> scores(count);
    // The pool is declared last, so that it stops before the data that its tasks use is freed.
    ThreadPool pool(threads);
    std::vector<std::future<void>> parts;
    parts.reserve(threads);
    for (size_t part = 0; part < threads; ++part) {
      parts.push_back(pool.run([&, part](unsigned /*worker*/) {
        for (size_t i = count * part / threads; i < count * (part + 1) / threads; ++i)
          scores[i] =
              finish(model_->raw_score(std::span(inputs).subspan(i * values_.size(), values_.size())));
      }));
    }
    for (std::future<void>& part : parts) part.get();
    for (size_t i = 0; i < count; ++i) output_.store(frames[i], scores[i]);
  }

  std::vector<std::string> undefined_inputs(uint32_t frame) {
    raw_score(frame);
    std::vector<std::string> names;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (!std::isfinite(values_[i])) names.push_back(inputs_[i].column->log_name());
    }
    return names;
  }

  double finish(double raw) const { return model_->finish(raw); }
  OutputColumn& output() { return output_; }

 private:
  struct Input {
    std::string name;
    const Column* column = nullptr;
  };

  // Fills `values_` and returns null, or returns the first input that the frame lacks.
  const Input* read_inputs(uint32_t frame) {
    for (size_t i = 0; i < inputs_.size(); ++i) {
      auto& [name, column] = inputs_[i];
      if (column == nullptr) column = table_->find(name);
      const std::optional<double> value = column != nullptr ? column->get(frame) : std::nullopt;
      if (!value) return &inputs_[i];
      values_[i] = *value;
    }
    return nullptr;
  }

  const Model* model_;
  const ScoreTable* table_;
  OutputColumn output_;
  std::vector<Input> inputs_;
  std::vector<double> values_;
};

// The standard deviation is that of the raw scores, times the slope that the transform and the clip have at
// their mean.
CollectionScore bootstrap(std::span<double> raw, const BoundModel& first) {
  const auto count = static_cast<double>(raw.size());
  const double mean = std::accumulate(raw.begin(), raw.end(), 0.0) / count;
  if (std::isnan(mean)) return {mean, mean, mean, mean};
  double squares = 0;
  for (const double score : raw) squares += (score - mean) * (score - mean);
  constexpr double kStep = 0.01;
  const double slope = (first.finish(mean + kStep) - first.finish(mean - kStep)) / (2 * kStep);
  std::ranges::sort(raw);
  return {first.finish(mean), std::sqrt(squares / count) * slope, first.finish(percentile(raw, 2.5)),
          first.finish(percentile(raw, 97.5))};
}

}  // namespace

std::vector<std::string> columns_of(const Model& model) {
  std::vector<std::string> names{model.name()};
  if (model.members().empty()) return names;
  for (const Model& member : model.members()) names.push_back(member.name());
  for (const auto& [suffix, field] : kCollectionColumns) names.push_back(model.name() + std::string(suffix));
  return names;
}

struct Predictor::State {
  State(Model copy, const ScoreTable& inputs, ScoreTable& outputs, const std::optional<Format>& format)
      : model(std::move(copy)), main(model, inputs, outputs, format), raw(model.members().size()) {
    for (const Model& member : model.members()) members.emplace_back(member, inputs, outputs, format);
    for (const auto& [suffix, field] : kCollectionColumns) {
      summaries.emplace_back(outputs, model.name() + std::string(suffix));
    }
  }

  Model model;
  BoundModel main;
  std::vector<BoundModel> members;
  std::vector<OutputColumn> summaries;
  std::vector<double> raw;
};

Predictor::Predictor(const Model& model, const ScoreTable& inputs, ScoreTable& outputs,
                     const std::optional<Format>& format)
    : state_(std::make_unique<State>(model, inputs, outputs, format)) {}
Predictor::~Predictor() = default;
Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;

double Predictor::score(uint32_t frame) {
  BoundModel& main = state_->main;
  if (const auto stored = main.output().get(frame)) return *stored;
  return main.output().store(frame, main.finish(main.raw_score(frame)));
}

Statistics Predictor::pooled_score(const FrameRange& range, unsigned threads) {
  constexpr size_t kFramesWorthThreads = 512;
  constexpr size_t kMostFramesAtOnce = 16384;
  range.check();
  std::vector<uint32_t> pending;
  const auto predict_pending = [&] {
    if (threads > 1 && pending.size() >= kFramesWorthThreads)
      state_->main.predict_side_by_side(pending, threads);
    for (const uint32_t frame : std::exchange(pending, {})) score(frame);
  };
  range.for_each([&](uint32_t frame) {
    if (!state_->main.output().get(frame)) pending.push_back(frame);
    if (pending.size() == kMostFramesAtOnce) predict_pending();
  });
  predict_pending();
  return pool(state_->main.output().column(), range);
}

std::vector<std::string> Predictor::undefined_inputs(uint32_t frame) {
  return state_->main.undefined_inputs(frame);
}

CollectionScore Predictor::collection_score(uint32_t frame) {
  auto& [model, main, members, summaries, raw] = *state_;
  if (members.empty()) fail("model {} is not a collection", model.name());

  CollectionScore score;
  if (!std::ranges::all_of(summaries, [&](OutputColumn& column) { return column.get(frame).has_value(); })) {
    for (size_t i = 0; i < members.size(); ++i) raw[i] = members[i].raw_score(frame);
    for (size_t i = 0; i < members.size(); ++i) members[i].output().store(frame, members[i].finish(raw[i]));
    score = bootstrap(raw, members.front());
  }
  for (size_t i = 0; i < summaries.size(); ++i) {
    double& value = score.*kCollectionColumns.at(i).second;
    value = summaries[i].store(frame, value);
  }
  return score;
}

CollectionScore Predictor::pooled_collection_score(const FrameRange& range, Pooling method) {
  range.check();
  range.for_each([&](uint32_t frame) { collection_score(frame); });
  CollectionScore pooled;
  for (size_t i = 0; i < kCollectionColumns.size(); ++i) {
    pooled.*kCollectionColumns.at(i).second = pool(state_->summaries[i].column(), range).*method;
  }
  return pooled;
}

std::vector<ModelSummary> predict(std::span<const Model> models, ScoreTable& table, const FrameRange& range,
                                  const std::optional<Format>& format, unsigned threads) {
  std::vector<Predictor> predictors;
  std::vector<ModelSummary> summaries;
  for (const Model& model : models) {
    if (std::ranges::count(models, model.name(), &Model::name) > 1) {
      fail("two models are named {}; give one another name", model.name());
    }
    summaries.push_back({predictors.emplace_back(model, table, format).pooled_score(range, threads)});
  }
  for (size_t i = 0; i < models.size(); ++i) {
    if (!models[i].members().empty()) summaries[i].collection = predictors[i].pooled_collection_score(range);
  }
  return summaries;
}

}  // namespace lockstep

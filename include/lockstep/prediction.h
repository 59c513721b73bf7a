// Connects models to the metrics that feed them, and writes their scores into a ScoreTable.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/features.h"
#include "lockstep/format.h"
#include "lockstep/model.h"
#include "lockstep/option_map.h"
#include "lockstep/report.h"
#include "lockstep/score_table.h"

namespace lockstep {

// Merges options into every input that `metric` serves, in a collection's members too. Returns whether there
// was any. Call it before add_features.
bool overload(Model& model, std::string_view metric, const OptionMap& options);

// Requests the metrics that the model and its members read. Throws, and adds nothing, if one is missing.
void add_features(Features& features, const Model& model);

// What a collection's members say together. The columns are the model's name with "_bagging", "_stddev",
// "_ci_p95_lo" and "_ci_p95_hi".
struct CollectionScore {
  double bagging = 0;
  double stddev = 0;
  double low = 0;  // of the 95 % confidence interval
  double high = 0;
};

// The names of all the columns that predicting with this model writes.
std::vector<std::string> columns_of(const Model& model);

// Predicts on demand: a column appears with its first value, and a stored value is returned as it is.
// A frame that lacks an input's score is an Error that names both.
class Predictor {
 public:
  // Copies the model; the table must outlive the Predictor. Give the format if metrics fill the table, since
  // their keys can depend on it.
  Predictor(const Model& model, ScoreTable& table, const std::optional<Format>& format = {})
      : Predictor(model, table, table, format) {}
  Predictor(const Model& model, const ScoreTable& inputs, ScoreTable& outputs,
            const std::optional<Format>& format);
  ~Predictor();
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;

  // The model's own score; for a collection, that of its main model.
  double score(uint32_t frame);

  // Thousands of frames are shared among that many threads, since a GPU measures them in ten times the time
  // that one thread takes to predict them.
  Statistics pooled_score(const FrameRange& range, unsigned threads = 0);

  // The columns that the model reads and whose value for that frame is NaN or infinite.
  std::vector<std::string> undefined_inputs(uint32_t frame);

  // For collections only. These write the members' columns too.
  CollectionScore collection_score(uint32_t frame);
  CollectionScore pooled_collection_score(const FrameRange& range, Pooling method = &Statistics::mean);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ModelSummary {
  Statistics score;
  std::optional<CollectionScore> collection;  // means
};

// Writes every column of these models over the range, in the order of the logs. One summary per model.
std::vector<ModelSummary> predict(std::span<const Model> models, ScoreTable& table, const FrameRange& range,
                                  const std::optional<Format>& format = {}, unsigned threads = 0);

}  // namespace lockstep

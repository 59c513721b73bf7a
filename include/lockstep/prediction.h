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

// Merges options into every model input that `metric` writes, including those of a collection's members.
// Returns whether there was such an input. Call it before add_features.
bool overload(Model& model, std::string_view metric, const OptionMap& options);

// Requests the metrics that the model and its members read. Throws, and adds nothing, if one is missing.
void add_features(Features& features, const Model& model);

// Statistics over the scores of a collection's members. Their columns have the model's name followed by
// "_bagging", "_stddev", "_ci_p95_lo" and "_ci_p95_hi".
struct CollectionScore {
  double bagging = 0;
  double stddev = 0;
  // `low` and `high` bound the 95 % confidence interval.
  double low = 0;
  double high = 0;
};

// Lists the names of all the columns that predicting with this model writes.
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

  // Returns the model's score of a frame. For a collection, it is the score of the main model.
  double score(uint32_t frame);

  // Pools the scores of a range. A range of thousands of frames is predicted on `threads` threads, because
  // one thread would add about a tenth to the time that a GPU takes to measure them.
  Statistics pooled_score(const FrameRange& range, unsigned threads = 0);

  // Lists the model's input columns whose value for the frame is NaN or infinite.
  std::vector<std::string> undefined_inputs(uint32_t frame);

  // These two work only for collections. They also write the members' columns.
  CollectionScore collection_score(uint32_t frame);
  CollectionScore pooled_collection_score(const FrameRange& range, Pooling method = &Statistics::mean);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ModelSummary {
  Statistics score;
  // For a collection, this holds the mean of each statistic over the range.
  std::optional<CollectionScore> collection;
};

// Writes every column of these models over the range, in the order of the logs. Returns one summary for each
// model.
std::vector<ModelSummary> predict(std::span<const Model> models, ScoreTable& table, const FrameRange& range,
                                  const std::optional<Format>& format = {}, unsigned threads = 0);

}  // namespace lockstep

// VMAF models: how the scores of several metrics become one. prediction.h connects them to the metrics.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/conversion.h"
#include "lockstep/error.h"
#include "lockstep/option_map.h"

namespace lockstep {

struct ModelSettings {
  // Names the score's column. If it is empty, the column is "vmaf", or "vmaf_estimate" for the model of that
  // name.
  std::string name;
  bool disable_clip = false;
  // Applies the score transform even if the model file leaves it off, as the phone scores of v0.6.1 need.
  bool enable_transform = false;

  // Receives the mistakes in a model file that libvmaf ignores, such as a misspelt JSON member.
  WarningSink warn = ignore_warning;
};

struct ModelInput {
  // Names one output of a metric, such as "VMAF_integer_feature_adm2_score".
  std::string output;
  // The metric that writes the output runs with these options.
  OptionMap options;

  bool operator==(const ModelInput&) const = default;
};

// A single model, or the main model of a collection together with its members. Copies are independent and
// cheap. Loading throws an Error that names the file and the cause.
class Model {
 public:
  static constexpr std::string_view kDefaultVersion = "vmaf_v0.6.1";
  static constexpr size_t kMaxBytes = size_t{16} << 20;

  static Model from_version(std::string_view version, const ModelSettings& settings = {});
  static Model from_file(const std::filesystem::path& path, const ModelSettings& settings = {});
  static Model from_json(std::string_view text, const ModelSettings& settings = {});

  const std::string& name() const { return name_; }

  const std::vector<ModelInput>& inputs() const { return inputs_; }
  OptionMap& options_of(size_t input) { return inputs_.at(input).options; }

  // Has a value if the model needs its pictures converted, as the HDR models do. A Plan does the conversion.
  const std::optional<ConversionTarget>& conversion_target() const;

  // Returns the bootstrap models of a collection, named NAME_0001 and so on. A single model has none.
  std::span<const Model> members() const { return members_; }
  std::span<Model> members() { return members_; }

  // Returns the main model of a collection on its own.
  Model without_members() const;

  // Evaluates the regression, given one value for each of inputs().
  double raw_score(std::span<const double> values) const;

  // Returns whether `finish` applies a transform. If the model file has none, no setting makes this true.
  bool has_transform() const;

  // Returns whether `finish` clips the score to a range.
  bool has_clip() const;

  // Applies the transform and the clip to a raw score.
  double finish(double raw) const;

  // Returns whether both models give the same scores from the same metrics, even if their names differ.
  bool same_scores(const Model& other) const;

  struct Formula;

 private:
  friend class ModelReader;
  Model() = default;

  std::string name_;
  std::vector<ModelInput> inputs_;
  std::shared_ptr<const Formula> formula_;
  std::vector<Model> members_;
};

// Lists every name that Model::from_version knows, whether or not this build has Netflix's model files. Each
// name is followed by a NUL, so it can be used as a C string.
std::span<const std::string_view> model_versions();

// Returns whether the model is built in, or lies in the folder that the environment variable VMAF_MODELS
// names.
bool model_available(std::string_view version);

// Returns the file that Model::from_version would read, or nothing if the model is built in or cannot be
// found.
std::optional<std::filesystem::path> model_file(std::string_view version);

}  // namespace lockstep

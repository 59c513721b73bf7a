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
  std::string name;  // of the score's column; empty is "vmaf", or "vmaf_estimate" for that model
  bool disable_clip = false;
  bool enable_transform = false;  // also where the file leaves it off, as for the phone scores of v0.6.1

  // Hears of mistakes in a file that libvmaf passes over, such as a misspelt member.
  WarningSink warn = ignore_warning;
};

struct ModelInput {
  std::string output;  // of a metric, such as "VMAF_integer_feature_adm2_score"
  OptionMap options;   // of that metric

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

  // Set if the model wants its pictures converted, as the HDR ones do. A Plan does that.
  const std::optional<ConversionTarget>& conversion_target() const;

  // The bootstrap models of a collection, named NAME_0001 and so on; empty for a single model.
  std::span<const Model> members() const { return members_; }
  std::span<Model> members() { return members_; }

  // The main model of a collection.
  Model without_members() const;

  // The regression's result for one value per input.
  double raw_score(std::span<const double> values) const;

  // Whether `finish` applies a transform. It cannot if the file has none, whatever the settings say.
  bool has_transform() const;

  // Applies the transform and the clip to a raw score.
  double finish(double raw) const;

  // Whether both give the same scores from the same metrics, whatever their names.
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

// Every name that Model::from_version knows, whether or not this build has Netflix's files. Each ends in a
// NUL.
std::span<const std::string_view> model_versions();

// Whether the version is built in, or lies in the folder that the environment variable VMAF_MODELS names.
bool model_available(std::string_view version);

// The file that Model::from_version would read; absent if the version is built in or cannot be found.
std::optional<std::filesystem::path> model_file(std::string_view version);

}  // namespace lockstep

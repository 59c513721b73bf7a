// The metrics that a run computes, each with its options.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/conversion.h"
#include "lockstep/error.h"
#include "lockstep/option_map.h"

namespace lockstep {

struct Request;

class Features {
 public:
  explicit Features(WarningSink warn = ignore_warning) : warn_(std::move(warn)) {}

  // Requests a metric by a name such as "vif", or "vif_cuda" to run it on that back end. A bad option value
  // throws an Error, and an unknown option is reported to the sink. If two requests would write the same
  // score keys, the first one wins.
  void add(std::string_view metric, const OptionMap& options = {});

  // Adds the metric that writes an output, named as in model files ("VMAF_integer_feature_adm2_score").
  void add_output(std::string_view output, const OptionMap& options = {});

  // Records the conversion that a model needs. All metrics see the same pictures, so this throws unless all
  // models of a run need the same conversion.
  void convert_for(std::string_view model, const std::optional<ConversionTarget>& target);
  const std::optional<ConversionTarget>& conversion_target() const { return target_; }

  // Returns the same metrics without the conversion, for pictures that have been converted already.
  Features without_conversion() const;

  // Returns the first back end that a request names, or an empty string if none does.
  std::string_view named_backend() const;

  const std::vector<std::shared_ptr<const Request>>& requests() const { return requests_; }

 private:
  void add(Request request);

  WarningSink warn_;
  std::vector<std::shared_ptr<const Request>> requests_;
  std::optional<std::string> first_model_;
  std::optional<ConversionTarget> target_;
};

}  // namespace lockstep

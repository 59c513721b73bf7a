// Reads the summary of an earlier run, so that a pipeline can compare this run with it.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "app/job/rendition.h"
#include "app/report/threshold.h"

namespace lockstep::report {

struct BaselineValue {
  double value = 0;

  // The value was measured on this many frames of this size. Whether the present run matches is known only at
  // its end.
  uint32_t frames = 0;
  video::Size size;
};

class Baseline {
 public:
  // Throws unless the file is a summary of a run with the same subsampling.
  Baseline(std::string path, unsigned subsample);

  // Returns the earlier value of the statistic that the threshold names. Throws unless the summary has it for
  // that rendition, from the same model and under the same conditions.
  BaselineValue value_for(std::span<const job::Rendition> renditions, size_t index,
                          const Threshold& threshold) const;

  // Warns of each rendition of the baseline that this run lacks.
  void warn_of_absent(std::span<const job::Rendition> renditions, const WarningSink& warn) const;

 private:
  const nlohmann::ordered_json& twin_of(std::span<const job::Rendition> renditions, size_t index) const;
  void check_model(const job::Rendition& first, const std::string& score) const;

  std::string path_;
  std::shared_ptr<const nlohmann::ordered_json> summary_;
};

}  // namespace lockstep::report

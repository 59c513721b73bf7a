// The inside of a Plan.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/request.h"
#include "lockstep/plan.h"
#include "metrics/metric.h"
#include "simd/target.h"

namespace lockstep {

class Conversion;

struct Plan::Steps {
  struct Measurement {
    std::unique_ptr<Pass> pass;
    DeviceHandle device;
    Reads reads;
    bool every_frame = false;
    size_t offset = 0;  // within a frame's sums

    // The distorted videos that it measures, in the order of its sums; empty for all.
    std::vector<int> videos;
  };
  struct Formulas {
    std::function<void(FrameScores&)> run;
    int lookahead = 0;
    bool every_frame = false;
  };
  struct PlannedColumn {
    ColumnNames names;
    Written written;
    Better better;
    std::string clip_score;
    int delay = 0;
    std::string conditions;
  };

  bool keeps(uint32_t frame) const { return frame % subsample == 0; }
  bool runs(const Measurement& measurement, uint32_t frame) const {
    return frame >= static_cast<uint32_t>(measurement.reads.lag) && (measurement.every_frame || keeps(frame));
  }

  // Places the measurements' sums, once every variant is known.
  void lay_out();

  std::vector<Format> sources;                   // by video, the reference first
  std::shared_ptr<const Conversion> conversion;  // from those; null if they all have `format`
  Format format;
  int distorted = 1;
  unsigned subsample = 1;
  simd::Target target = simd::Target::kPlain;
  int planes = 1;
  int lookahead = 0;
  bool needs_neighbours = false;
  size_t sums_bytes = 0;

  std::vector<Measurement> measurements;
  std::vector<Formulas> formulas;
  std::vector<Planner::MakeSummary> summaries;
  std::vector<HeatMap> maps;
  std::vector<PlannedColumn> columns;
  std::vector<Placement> placements;
};

}  // namespace lockstep

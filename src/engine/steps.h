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
    // The measurement's sums start at this byte of a frame's sums.
    size_t offset = 0;

    // Lists the distorted videos that are measured, in the order of their sums. An empty list means all.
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

  // Gives each measurement its offset in a frame's sums. Call it once every variant is known.
  void lay_out();

  // Lists the format in which each video arrives, the reference first.
  std::vector<Format> sources;
  // Converts the sources to `format`. It is null if no model asks for a conversion.
  std::shared_ptr<const Conversion> conversion;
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

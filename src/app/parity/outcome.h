// Scores a clip with one metric on one unit, and compares two such results.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/parity/fixtures.h"
#include "lockstep/device.h"
#include "lockstep/scorer.h"
#include "metrics/metric.h"
#include "simd/target.h"

namespace lockstep::parity {

// A unit is a GPU, or one instruction set of the CPU. The default unit runs the metric's plain code.
struct Unit {
  DeviceHandle device;
  simd::Target target = simd::Target::kPlain;

  std::string backend() const;
  std::string name() const;  // --explain prints the same name.
};

// Returns one unit for each SIMD target that this processor runs.
std::vector<Unit> simd_units();

struct Value {
  std::string key;
  Output::Kind kind;
  double value;
};

struct Outcome {
  std::string refusal;  // It has the message if the options or the format were refused.
  std::string failure;  // It has the message if scoring failed, or ran on another unit.
  std::vector<Value> values;
  std::vector<std::byte> sums;
};

Outcome score(const Metric& metric, const OptionMap& options, const Clip& clip, const Unit& unit,
              const ScorerSettings& settings = {});

struct Difference {
  double worst = 0;
  std::string problem;  // It is empty if the outcomes agree as closely as the metric promises.
};

Difference compare(const Metric& metric, const Outcome& expected, const Outcome& actual);

// Returns true if the scores differ by more than the metric's tolerance. Their keys are ignored.
bool scores_differ(const Metric& metric, const Outcome& a, const Outcome& b);

}  // namespace lockstep::parity

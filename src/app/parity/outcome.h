// Scoring a clip with one metric on one unit, and comparing two such results.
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

// A GPU, or one instruction set of the CPU. The default is the plain statement.
struct Unit {
  DeviceHandle device;
  simd::Target target = simd::Target::kPlain;

  std::string backend() const;
  std::string name() const;  // as --explain prints it
};

// One unit for each SIMD target that this processor runs.
std::vector<Unit> simd_units();

struct Value {
  std::string key;
  Output::Kind kind;
  double value;
};

struct Outcome {
  std::string refusal;  // the message, if the options or the format were refused
  std::string failure;  // the message, if it failed later or ran on another unit
  std::vector<Value> values;
  std::vector<std::byte> sums;
};

Outcome score(const Metric& metric, const OptionMap& options, const Clip& clip, const Unit& unit,
              const ScorerSettings& settings = {});

struct Difference {
  double worst = 0;
  std::string problem;  // empty if the two agree as closely as the metric promises
};

Difference compare(const Metric& metric, const Outcome& expected, const Outcome& actual);

// Whether the gate could tell the two apart, whatever their keys.
bool scores_differ(const Metric& metric, const Outcome& a, const Outcome& b);

}  // namespace lockstep::parity

// A metric: its options, its outputs, the measures that it needs, and the formulas that turn their sums into
// scores. All of that exists once, on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/message.h"
#include "core/options.h"
#include "lockstep/format.h"
#include "lockstep/score_table.h"
#include "metrics/heat_map.h"
#include "metrics/pass.h"

namespace lockstep {

// Which values of a score mean better quality. Some, such as motion, only describe the video.
enum class Better { kHigher, kLower, kNeither };

struct Output {
  // How the parity gate compares two values.
  enum class Kind {
    // Values are compared by their absolute difference.
    kScore,
    // Values are compared by their relative difference.
    kSum,
    // Values are converted from decibels to linear values first.
    kDecibels,
  };

  std::string log_name;
  // Models and the C API use this name. If it is empty, they use the log name.
  std::string model_name;
  Kind kind = Kind::kScore;
  bool takes_suffix = true;
  Better better = Better::kHigher;

  // Names the aggregate that is this output's score for a whole clip, if that score is not the mean of its
  // frames.
  std::string clip_score;
};

// Gives all of a metric's outputs one direction.
inline std::vector<Output> with_direction(Better better, std::vector<Output> outputs) {
  for (Output& output : outputs) output.better = better;
  return outputs;
}

// When libvmaf first writes an output, which decides the order of a log's columns.
enum class Written { kFirstFrame, kSecondFrame, kAtFlush };

// Handles that a Planner gives out, for use in its callbacks.
template <class Sums>
struct Series {
  int pass = -1;
  int variant = 0;
};
struct Key {
  int column = -1;
};

// One frame of one distorted video, as a metric's formulas see it.
class FrameScores {
 public:
  static constexpr int kMaxReach = 2;

  virtual ~FrameScores() = default;
  virtual uint32_t index() const = 0;
  virtual void set(Key key, double value) = 0;

  // Returns the sums of the frame `offset` frames later, or earlier if that is negative. The result is null
  // outside the clip, and for the first frames of a measure with a lag.
  template <class Sums>
  const Sums* sums(Series<Sums> series, int offset = 0) const {
    return reinterpret_cast<const Sums*>(raw_sums(series.pass, series.variant, offset));
  }

 private:
  virtual const std::byte* raw_sums(int pass, int variant, int offset) const = 0;
};

// Folds the frames of one distorted video into values of the whole clip.
class Summary {
 public:
  virtual ~Summary() = default;
  virtual void add(const FrameScores& frame) = 0;
  virtual void finish(ScoreTable& table) const = 0;
};

// The interface through which a metric adds one request to a plan. An Error thrown while planning gets the
// metric's name in front of its message.
class Planner {
 public:
  virtual ~Planner() = default;
  virtual const Format& format() const = 0;
  virtual void warn(Diagnostic diagnostic) = 0;

  // Throws unless the plane exists and has at least `side` samples each way.
  void require_size(int side, int plane = 0) const;

  // Asks for sums. Equal requests of any metric share the work.
  template <class M>
  Series<typename M::Sums> measure(const typename M::Shared& shared,
                                   const typename M::Variant& variant = {}) {
    const int index = find_or_add(
        [&](const Pass& pass) {
          const auto* typed = dynamic_cast<const PassOf<M>*>(&pass);
          return typed != nullptr && typed->shared() == shared;
        },
        [&](int distorted) { return std::make_unique<PassOf<M>>(format(), shared, distorted); });
    return {index, static_cast<PassOf<M>&>(pass(index)).add_variant(variant)};
  }

  // Declares a column for one of the metric's outputs. Call it in the order of the log.
  Key key(std::string_view log_name) { return key(log_name, Written::kFirstFrame); }
  virtual Key key(std::string_view log_name, Written written) = 0;

  // Declares that a fault in a frame shows in the column this many frames later.
  virtual void set_delay(Key key, int frames) = 0;

  // Attaches conditions that a reader needs to interpret the column's scores, such as the display that was
  // assumed.
  virtual void set_conditions(Key key, std::string text) = 0;

  // Registers formulas. They run for each frame in order, once the sums of `lookahead` later frames are known
  // or the clip has ended.
  virtual void finish(std::function<void(FrameScores&)> formulas, int lookahead = 0) = 0;

  // Lets a report show where in a frame this request finds fault. It costs nothing until it is drawn.
  virtual void offer_map(HeatMap map) = 0;

  // `make` runs for each distorted video when scoring starts. Videos count from 0.
  using MakeSummary = std::function<std::unique_ptr<Summary>(int video, int videos)>;
  virtual void summarize(MakeSummary make) = 0;

 private:
  virtual int find_or_add(const std::function<bool(const Pass&)>& matches,
                          const std::function<std::unique_ptr<Pass>(int distorted)>& make) = 0;
  virtual Pass& pass(int index) = 0;
};

struct Metric {
  std::string_view name;
  // The help shows this one line.
  std::string_view summary;
  std::span<const OptionSpec> options;
  // Lists every output that the metric can write under any options.
  std::vector<Output> outputs;

  // A back end's scores may differ by this much from those of the plain definition. 0 demands identical sums.
  double tolerance = 0;

  // Set this if subsampling must not skip frames, because scores depend on neighbours or on the whole clip.
  bool every_frame = false;

  // Set this if the metric turns samples into the light of a display, and so needs to know the video's
  // colours.
  bool works_in_rgb = false;

  // For a metric that needs large frames, the parity gate adds this much to the sides of its generated clips.
  int clip_margin = 0;

  // Set this if the metric scores only banding, which the parity gate's usual clips lack.
  bool needs_banding = false;

  // Lists options that do not change the keys, and that a later request for the same keys may turn on.
  std::vector<std::string_view> merged_options;

  void (*plan)(const OptionValues&, Planner&) = nullptr;

  // This optional hook refuses bad combinations of options as soon as they are given.
  void (*check)(const OptionValues&) = nullptr;

  // This optional hook resets options that mean nothing for a format, so that they add no suffix to the keys.
  void (*adapt)(OptionValues&, const Format&) = nullptr;

  // A metric that models read may name the fault that it finds, so that a report can say how many points it
  // cost.
  struct Fault {
    std::string_view name;

    // A perfect copy gets this value for the outputs where higher is better, and 0 for the others.
    double perfect = 1;
  };
  std::optional<Fault> fault;
};

// Lists the metrics, sorted by name. Each folder defines `const Metric& lockstep::metrics::NAME()`, and the
// build collects them.
std::span<const Metric* const> all_metrics();

}  // namespace lockstep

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
    kScore,     // absolutely
    kSum,       // relatively
    kDecibels,  // as linear values
  };

  std::string log_name;
  std::string model_name;  // in models and the C API; empty if it is the log name
  Kind kind = Kind::kScore;
  bool takes_suffix = true;
  Better better = Better::kHigher;

  // The aggregate that is this output's score for a whole clip, where that is not the mean of its frames.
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

  // The sums of this frame or a neighbour. Null outside the clip, and before a measure's lag has passed.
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

// What a metric tells the plan about one request. An Error thrown meanwhile gets the metric's name in front.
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

  // Says that a fault in a frame shows in that column so many frames later.
  virtual void set_delay(Key key, int frames) = 0;

  // What a reader must be told with that column's scores, since its name does not show it.
  virtual void set_conditions(Key key, std::string text) = 0;

  // Runs for each frame in order, once the sums of `lookahead` later frames are known or the clip has ended.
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
  std::string_view summary;  // one line, for help
  std::span<const OptionSpec> options;
  std::vector<Output> outputs;  // all that any options can give

  // How far a back end may be from the plain statement; 0 demands identical sums.
  double tolerance = 0;

  // Set if subsampling must not skip frames, because scores depend on neighbours or on the whole clip.
  bool every_frame = false;

  // Set if it turns the samples into the light of a display, and so needs to know the video's colours.
  bool works_in_rgb = false;

  // For a metric that needs large frames: what the parity gate adds to the sides of its generated clips.
  int clip_margin = 0;

  // Set if it scores only banding, of which the usual generated clips have none.
  bool needs_banding = false;

  // Options outside the keys that a later request for the same keys may add.
  std::vector<std::string_view> merged_options;

  void (*plan)(const OptionValues&, Planner&) = nullptr;

  // Optional. Refuses combinations of options as soon as they are given.
  void (*check)(const OptionValues&) = nullptr;

  // Optional. Resets the options that a format makes void, so that they leave the keys too.
  void (*adapt)(OptionValues&, const Format&) = nullptr;

  // Optional, for a metric that models read: what it finds wrong, so that a report can say what that has
  // cost.
  struct Fault {
    std::string_view name;

    // The value that a perfect copy gets for the outputs of which more is better. The others get 0.
    double perfect = 1;
  };
  std::optional<Fault> fault;
};

// By name. A metric's folder defines `const Metric& lockstep::metrics::NAME()`, and the build lists it.
std::span<const Metric* const> all_metrics();

}  // namespace lockstep

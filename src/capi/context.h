// What a VmafContext is: features that wait for the first picture to give them a format, then a Scorer.
#pragma once

#include <any>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "capi/backend_choice.h"
#include "capi/host_cache.h"
#include "capi/logger.h"
#include "capi/picture_supply.h"
#include "capi/score_store.h"
#include "lockstep/report.h"
#include "lockstep/scorer.h"

namespace lockstep::capi {

// A call that throws for its arguments changes nothing.
class Context {
 public:
  explicit Context(const VmafConfiguration& configuration);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Logger logger() const { return logger_; }

  // `link` holds whatever else the back end's C API keeps with the context. It replaces the link of an
  // earlier device.
  void attach(DeviceHandle device, std::any link = {});
  void ignore_gpumask() { backend_.ignore_gpumask(); }
  const DeviceHandle& attached() const { return backend_.attached(); }

  // Throws unless a state of that API, such as "Vulkan", was the last to be attached.
  template <class Link>
  Link& link(std::string_view api) {
    Link* found = std::any_cast<Link>(&link_);
    if (found == nullptr) fail("no {} state has been imported into the context", api);
    return *found;
  }

  // `check` runs before scores are given out, and throws if a device has found a fault in their pictures.
  void guard_scores(std::function<void()> check) { guard_ = std::move(check); }

  void request(const std::function<void(Features&)>& add);
  void set_colours(const ColourSpace& reference, const ColourSpace& distorted);

  void preallocate(const Format& format, unsigned count);
  VmafPicture fetch();

  // These pictures are for the attached device.
  void preallocate_for_device(const Format& format, DeviceSupply::Kind kind);
  VmafPicture fetch_for_device();
  bool has_device_pool() const { return device_supply_ != nullptr; }

  // Fixes the format and the features ahead of the first pair, and returns how many planes the metrics read.
  int expect(const Format& format, const Format& distorted, uint32_t index);
  std::optional<Format> format() const { return plan_ ? std::optional(plan_->format()) : std::nullopt; }

  void read(VmafPicture& reference, VmafPicture& distorted, uint32_t index);
  // `first` is the reference picture, and `second` the distorted one.
  void read(const Picture& first, const Picture& second, uint32_t index);

  // Scores an import that brought only luma, as YUV400P. Throws if a metric reads chroma.
  void read_luma(const Picture& first, const Picture& second, uint32_t index);
  bool reads_chroma(const Format& format) const;

  void flush();
  unsigned prediction_threads() const;
  void import(std::string_view name, uint32_t index, double value);

  // Returns the scores, after waiting for all that the pictures read so far decide about the frames up to
  // `last`.
  ScoreStore& scores(uint32_t last);

  // Returns whether the frame's scores may still be waiting for later pictures or for the flush.
  bool may_be_pending(uint32_t index) const;

  // Returns the whole clip's value of that name, if the flush has written one. Throws unless the range is the
  // whole clip.
  std::optional<double> aggregate(std::string_view name, uint32_t first, uint32_t last);

  FrameRange range(uint32_t first, uint32_t last) const { return {first, last, configuration_.n_subsample}; }
  void write(const char* path, LogFormat format, const Precision& precision);

 private:
  using Clock = std::chrono::steady_clock;

  void start(const Format& format, const Format& distorted);
  void push(uint32_t index, const Picture& reference, const Picture& distorted);
  void watch_chroma_if_read();
  void log_placements() const;
  void log_clip_scores();

  VmafConfiguration configuration_;
  Logger logger_;
  BackendChoice backend_;
  std::any link_;
  Features features_;
  std::vector<ColourSpace> colours_;
  ScoreStore store_;

  // The mutex guards replacing the two supplies, and reading them while fetching.
  std::mutex supplies_mutex_;
  std::shared_ptr<HostSupply> host_supply_;
  std::shared_ptr<DeviceSupply> device_supply_;

  std::function<void()> guard_ = [] {};
  uint64_t pairs_ = 0;
  Clock::time_point started_;
  std::optional<Clock::time_point> flushed_;
  std::optional<Plan> plan_;
  std::optional<Scorer> scorer_;
  std::optional<BlockCleaner> cleaner_;
};

}  // namespace lockstep::capi

struct VmafContext : lockstep::capi::Context {
  using Context::Context;
};

namespace lockstep::capi {

// Runs work(context) at the context's log level.
template <class Work>
int guarded(const char* function, VmafContext* context, const Work& work) {
  return guarded(function, context != nullptr ? context->logger() : Logger::global(),
                 [&] { work(*required(context, "the context")); });
}

}  // namespace lockstep::capi

// Runs trials. Several encoders run at once, while the calling thread scores those that have finished.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/search/context.h"
#include "app/search/probe.h"

namespace lockstep::search {

class Prober {
 public:
  explicit Prober(Context& context);

  // Returns the probes in the order of the trials. Trials that are in the cache are not encoded again.
  // `stage` labels the progress.
  std::vector<Probe> run(std::span<const Trial> trials, std::string_view stage);

  // Encodes the whole source with its audio into `path`, and scores it as the vmaf command would.
  Probe encode_to(const Trial& trial, const std::string& path);

  // Returns every probe that run() has returned so far.
  const std::vector<Probe>& probes() const { return probes_; }

 private:
  struct Task;
  enum class Purpose { kProbe, kDelivery };

  void work_through(std::span<Task> tasks, Purpose purpose, std::string_view stage);
  void start(Task& task, Purpose purpose);
  void score(Task& task, Purpose purpose);
  job::Hooks hooks();
  std::string key_of(const Trial& trial) const;

  Context& context_;
  unsigned jobs_;
  uint64_t started_ = 0;
  std::optional<DeviceHandle> device_;
  std::vector<Probe> probes_;
};

}  // namespace lockstep::search

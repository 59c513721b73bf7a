// Runs trials: several encoders at once, while this thread scores what they have finished.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/search/probe.h"
#include "app/search/workbench.h"

namespace lockstep::search {

class Prober {
 public:
  explicit Prober(Workbench& bench);

  // In the order of the trials. What the cache has is not encoded again. `stage` labels the progress.
  std::vector<Probe> run(std::span<const Trial> trials, std::string_view stage);

  // Encodes the whole source with its sound into that file, and scores it as the vmaf command would.
  Probe encode_to(const Trial& trial, const std::string& path);

  // All that `run` has given.
  const std::vector<Probe>& probes() const { return probes_; }

 private:
  struct Task;
  enum class Purpose { kProbe, kDelivery };

  void work_through(std::span<Task> tasks, Purpose purpose, std::string_view stage);
  void start(Task& task, Purpose purpose);
  void score(Task& task, Purpose purpose);
  job::Hooks hooks();
  std::string key_of(const Trial& trial) const;

  Workbench& bench_;
  unsigned jobs_;
  uint64_t started_ = 0;
  std::optional<DeviceHandle> device_;
  std::vector<Probe> probes_;
};

}  // namespace lockstep::search

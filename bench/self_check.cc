// What the self-check and the trial add to the start of a 1080p run on the first device of each back end.
//
//   self_check [MODEL]...
//
// The run loads the same kernels anyway, so that time is shown apart. Both happen once in a process, so each
// is timed once, on a freshly opened device.
#include "lockstep/self_check.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#include "core/thread_pool.h"
#include "engine/device_tests.h"
#include "lockstep/prediction.h"
#include "lockstep/scorer.h"

namespace lockstep {
namespace {

constexpr Format kFormat{1920, 1080};

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

bool measure(std::string_view backend, const std::string& version) {
  Features features;
  add_features(features, Model::from_version(version));
  const DeviceHandle device = open_device(backend);
  const double loading = milliseconds([&] {
    ScoreTable table;
    const Scorer scorer(Plan(features, kFormat, {.device = device}), table);
  });
  DeviceHandle trusted;
  const double checking = milliseconds([&] {
    trusted = self_check(device, features, kFormat, [](std::string_view text) { fmt::print("{}\n", text); });
  });
  fmt::print("{} on {} {}: loading kernels {:.1f} ms, self-check {:.1f} ms\n", version, backend,
             device_info(*device).name, loading, checking);
  if (!trusted) return false;
  for (const DeviceHandle& unit : {device, DeviceHandle()}) {
    double rate = 0;
    const double trial = milliseconds([&] { rate = trial_rate(unit, features, kFormat, usable_cores()); });
    fmt::print("  trial of the {}: {:.1f} ms, {:.1f} fps\n", unit ? "device" : "CPU", trial, rate);
  }
  return true;
}

}  // namespace
}  // namespace lockstep

int main(int argc, char** argv) try {
  std::vector<std::string> versions(argv + 1, argv + argc);
  if (versions.empty()) versions = {"vmaf_v0.6.1"};
  bool passed = true;
  for (const std::string_view backend : lockstep::backend_names()) {
    if (lockstep::probe_backend(backend).devices.empty()) continue;
    for (const std::string& version : versions) passed &= lockstep::measure(backend, version);
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

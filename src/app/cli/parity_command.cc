#include "app/cli/parity_command.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "app/parity/gate.h"
#include "app/parity/scaler_gate.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/request.h"

namespace lockstep::cli {
namespace {

using parity::Check;
using parity::Clip;
using parity::Unit;

// Some options of a banding metric act only on frames larger than 1080p.
constexpr Format kAboveFullHd{1921, 1081, 8, Chroma::k400};

// Features resolves the other spellings that --feature takes, and names the nearest metric to a wrong one.
const Metric* metric_named(std::string_view name) {
  Features features;
  features.add(name);
  return features.requests().front()->metric;
}

std::vector<const Metric*> metrics_to_check(const options::ParityRequest& request) {
  if (request.metrics.empty()) return {all_metrics().begin(), all_metrics().end()};
  std::vector<const Metric*> metrics;
  for (const std::string& name : request.metrics) {
    if (name != parity::kScaler) metrics.push_back(metric_named(name));
  }
  return metrics;
}

void print_row(std::string_view metric, std::string_view option, std::string_view worst,
               std::string_view result, std::string_view unit) {
  print_to_stdout(fmt::format("{:<13} {:<25} {:<9} {:<7} {}\n", metric, option, worst, result, unit));
}

// Prints each check as it comes, or keeps them for one JSON document.
class CheckPrinter {
 public:
  CheckPrinter(bool json, Console& console) : json_(json), console_(console) {}

  void skip_backend(const std::string& reason) {
    document_["skipped"].push_back(reason);
    if (!json_) print_to_stdout(fmt::format("skipped: {}\n", reason));
  }

  void add(const Check& check) {
    const auto verdict = static_cast<size_t>(check.verdict());
    const char* result = std::array{"passed", "FAILED", "skipped"}.at(verdict);
    ++counts_by_verdict_.at(verdict);
    const std::string& remark = check.problem.empty() ? check.note : check.problem;
    if (json_) {
      document_["checks"].push_back({{"metric", check.metric},
                                     {"option", check.option},
                                     {"unit", check.unit},
                                     {"result", result},
                                     {"worst", check.worst},
                                     {"compared", check.compared},
                                     {"refused", check.refused},
                                     {"remark", remark}});
      return;
    }
    print_row(check.metric, check.option, check.compared > 0 ? fmt::format("{:.2g}", check.worst) : "-",
              result, remark.empty() ? check.unit : fmt::format("{}: {}", check.unit, remark));
  }

  // Prints the totals. Returns true if some check passed and none failed.
  bool finish() {
    const auto [passed, failed, skipped] = counts_by_verdict_;
    const std::string totals = fmt::format("{} passed, {} failed{}", passed, failed,
                                           skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
    if (json_) {
      document_["passed"] = passed;
      document_["failed"] = failed;
      print_to_stdout(document_.dump(/*indent=*/2, ' ', /*ensure_ascii=*/false,
                                     nlohmann::json::error_handler_t::replace) +
                      "\n");
      console_.print_line(totals);
    } else {
      print_to_stdout(totals + "\n");
    }
    return failed == 0 && passed > 0;
  }

 private:
  bool json_;
  Console& console_;
  std::array<int, 3> counts_by_verdict_{};
  nlohmann::ordered_json document_{{"checks", nlohmann::json::array()}, {"skipped", nlohmann::json::array()}};
};

std::vector<Unit> open_units(const options::ParityRequest& request, CheckPrinter& printer) {
  std::vector<std::string> backends = request.backends;
  if (backends.empty()) {
    backends.emplace_back("cpu");
    for (const std::string_view backend : backend_names()) {
      const BackendInfo info = probe_backend(backend);
      if (info.devices.empty()) {
        printer.skip_backend(info.problem);
      } else {
        backends.emplace_back(backend);
      }
    }
  }
  std::vector<Unit> units;
  for (const std::string& backend : backends) {
    const std::vector<Unit> added =
        backend == "cpu" ? parity::simd_units() : std::vector{Unit{open_device(backend, request.device)}};
    units.insert(units.end(), added.begin(), added.end());
  }
  if (units.empty()) {
    fail(
        "there is nothing to check: this processor runs only the plain code, and no GPU is in use. "
        "`vmaf --list-devices` says which GPUs there are");
  }
  return units;
}

}  // namespace

bool run_parity(const options::Arguments& arguments, Console& console) {
  const options::ParityRequest& request = arguments.parity;
  const std::vector<const Metric*> metrics = metrics_to_check(request);
  const bool generated = arguments.input.reference.empty();
  std::vector<Clip> clips;
  if (!generated) clips = {parity::read_clip(arguments.input.reference, arguments.input.distorted.front())};

  CheckPrinter printer(request.json, console);
  const auto add_check = [&](const Check& check) { printer.add(check); };
  const std::vector<Unit> units = open_units(request, printer);
  if (!request.json) print_row("metric", "option", "worst", "result", "unit");
  for (const Metric* metric : metrics) {
    std::vector<Clip> large_clips;
    if (generated)
      clips = metric->needs_banding ? parity::banded_clips() : parity::standard_clips(metric->clip_margin);
    if (generated && metric->needs_banding)
      large_clips = {parity::make_clip(parity::Content::kBands, kAboveFullHd, /*frames=*/1)};
    parity::run_gate(*metric, {units, clips, /*clips_cover_options=*/generated, usable_cores(), large_clips},
                     add_check);
  }
  // The scaler makes its own pictures, so a check of the user's videos includes it only on request.
  if (request.metrics.empty() ? generated : std::ranges::count(request.metrics, parity::kScaler) > 0)
    parity::run_scaler_gate(units, add_check);
  return printer.finish();
}

}  // namespace lockstep::cli

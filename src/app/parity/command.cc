#include "app/parity/command.h"

#include <fmt/format.h>
#include <getopt.h>

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <optional>

#include "app/parity/gate.h"
#include "app/parity/scaler_gate.h"
#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/thread_pool.h"
#include "engine/request.h"

namespace lockstep::parity {
namespace {

constexpr std::string_view kUsage =
    R"(usage: vmaf parity [--backend B]... [--device N] [--metric NAME]... [-r REF -d DIS] [--json]

Runs every option of every metric, and the scaler, on each back end, and compares them with the plain CPU code.

  --backend B     cpu (each instruction set) or a GPU back end; by default all that have a device
  --device N      the device of each GPU back end (default 0)
  --metric NAME   only this metric, or the scaler
  -r REF -d DIS   use the first frames of these videos rather than generated clips
  --json          write the checks as JSON; the closing line then goes to stderr
)";

struct Arguments {
  std::vector<std::string> backends;
  std::vector<const Metric*> metrics;
  bool scaler = false;
  int device = 0;
  std::string reference;
  std::string distorted;
  bool json = false;
  bool help = false;
};

int parse_device(std::string_view text) {
  const std::optional<int> index = parse_exactly<int>(text);
  if (!index) fail("--device takes a number, not \"{}\"", text);
  return *index;
}

const Metric* parse_metric(std::string_view name) {
  Features features;
  features.add(name);
  return features.requests().front()->metric;
}

Arguments parse_arguments(int argc, char** argv) {
  static constexpr std::array<option, 8> kFlags{{{"backend", required_argument, nullptr, 'B'},
                                                 {"device", required_argument, nullptr, 'D'},
                                                 {"metric", required_argument, nullptr, 'M'},
                                                 {"reference", required_argument, nullptr, 'r'},
                                                 {"distorted", required_argument, nullptr, 'd'},
                                                 {"json", no_argument, nullptr, 'J'},
                                                 {"help", no_argument, nullptr, 'H'},
                                                 {}}};
  Arguments arguments;
  for (int flag = 0; (flag = getopt_long(argc, argv, "r:d:", kFlags.data(), nullptr)) != -1;) {
    switch (flag) {
      case 'B': arguments.backends.emplace_back(optarg); break;
      case 'D': arguments.device = parse_device(optarg); break;
      case 'M':
        arguments.scaler |= optarg == kScaler;
        if (optarg != kScaler) arguments.metrics.push_back(parse_metric(optarg));
        break;
      case 'r': arguments.reference = optarg; break;
      case 'd': arguments.distorted = optarg; break;
      case 'J': arguments.json = true; break;
      case 'H': arguments.help = true; break;
      default: fail("see vmaf parity --help");  // getopt has named the flag
    }
  }
  if (optind < argc) fail("\"{}\" belongs to no flag; see vmaf parity --help", argv[optind]);
  if (arguments.reference.empty() != arguments.distorted.empty()) fail("give both -r and -d, or neither");
  if (arguments.metrics.empty() && !arguments.scaler) {
    arguments.metrics.assign(all_metrics().begin(), all_metrics().end());
    arguments.scaler = arguments.reference.empty();
  }
  return arguments;
}

// Prints each check as it comes, or keeps them for one JSON document.
class Report {
 public:
  explicit Report(bool json) : json_(json) {}

  void skip(const std::string& reason) {
    document_["skipped"].push_back(reason);
    if (!json_) fmt::print("skipped: {}\n", reason);
  }

  void add(const Check& check) {
    const Verdict verdict = check.verdict();
    const auto name = std::array{"passed", "FAILED", "skipped"}.at(static_cast<size_t>(verdict));
    ++counts_.at(static_cast<size_t>(verdict));
    const std::string& remark = check.problem.empty() ? check.note : check.problem;
    if (json_) {
      document_["checks"].push_back({{"metric", check.metric},
                                     {"option", check.option},
                                     {"unit", check.unit},
                                     {"result", name},
                                     {"worst", check.worst},
                                     {"compared", check.compared},
                                     {"refused", check.refused},
                                     {"remark", remark}});
      return;
    }
    fmt::print("{:<13} {:<25} {:<9} {:<7} {}{}{}\n", check.metric, check.option,
               check.compared > 0 ? fmt::format("{:.2g}", check.worst) : "-", name, check.unit,
               remark.empty() ? "" : ": ", remark);
    std::fflush(stdout);
  }

  bool close() {
    const auto [passed, failed, skipped] = counts_;
    if (json_) {
      document_["passed"] = passed;
      document_["failed"] = failed;
      fmt::print("{}\n", document_.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    fmt::print(json_ ? stderr : stdout, "{} passed, {} failed{}\n", passed, failed,
               skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
    if (std::fflush(stdout) != 0) fail(std::errc::io_error, "could not write the report");
    return failed == 0 && passed > 0;
  }

 private:
  bool json_;
  std::array<int, 3> counts_{};  // by Verdict
  nlohmann::ordered_json document_{{"checks", nlohmann::json::array()}, {"skipped", nlohmann::json::array()}};
};

std::vector<Unit> open_units(const Arguments& arguments, Report& report) {
  std::vector<std::string> backends = arguments.backends;
  if (backends.empty()) {
    backends.emplace_back("cpu");
    for (const std::string_view backend : backend_names()) {
      const BackendInfo info = probe_backend(backend);
      if (info.devices.empty()) {
        report.skip(info.problem);
      } else {
        backends.emplace_back(backend);
      }
    }
  }
  std::vector<Unit> units;
  for (const std::string& backend : backends) {
    const std::vector<Unit> added =
        backend == "cpu" ? simd_units() : std::vector{Unit{open_device(backend, arguments.device)}};
    units.insert(units.end(), added.begin(), added.end());
  }
  if (units.empty()) fail("this processor runs no SIMD path, and there is no GPU to compare");
  return units;
}

}  // namespace

int run_command(int argc, char** argv) try {
  const Arguments arguments = parse_arguments(argc, argv);
  if (arguments.help) {
    fmt::print("{}", kUsage);
    return 0;
  }
  const bool generated = arguments.reference.empty();
  std::vector<Clip> clips;
  if (!generated) clips = {read_clip(arguments.reference, arguments.distorted)};
  Report report(arguments.json);
  const std::vector<Unit> units = open_units(arguments, report);
  if (!arguments.json)
    fmt::print("{:<13} {:<25} {:<9} {:<7} {}\n", "metric", "option", "worst", "result", "unit");
  for (const Metric* metric : arguments.metrics) {
    std::vector<Clip> spare;
    if (generated) clips = metric->needs_banding ? banded_clips() : standard_clips(metric->clip_margin);
    if (generated && metric->needs_banding)
      spare = {make_clip(Content::kBands, {1921, 1081, 8, Chroma::k400}, 1)};
    run_gate(*metric, {units, clips, generated, usable_cores(), spare},
             [&](const Check& check) { report.add(check); });
  }
  if (arguments.scaler) run_scaler_gate(units, [&](const Check& check) { report.add(check); });
  return report.close() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "vmaf parity: {}\n", error.what());
  return 1;
}

}  // namespace lockstep::parity

#include "app/options/parity_flags.h"

#include "app/options/flag_values.h"
#include "lockstep/device.h"

namespace lockstep::options {
namespace {

void add_backend(Arguments& to, std::string_view name) {
  if (name != "cpu" && std::ranges::count(backend_names(), name) == 0)
    fail_usage("must be one of cpu, {}, not \"{}\"", fmt::join(backend_names(), ", "), name);
  to.parity.backends.emplace_back(name);
}

}  // namespace

std::vector<FlagGroup> parity_flag_groups() {
  std::vector<Flag> flags{
      {"backend", 0, "NAME",
       "check this GPU back end, or with cpu each instruction set; may repeat (default: all that have a "
       "device)",
       add_backend},
      {"device", 0, "N", "the device of each GPU back end (default: 0)",
       [](Arguments& to, const char* value) { to.parity.device = to_index(value); }},
      {"metric", 0, "NAME", "check only this metric, or with scaler the scaler; may repeat",
       [](Arguments& to, const char* value) { to.parity.metrics.emplace_back(value); }},
      {"reference", 'r', "FILE", "use the first frames of this video in place of generated clips",
       [](Arguments& to, const char* value) { to.input.reference = value; }},
      {"distorted", 'd', "FILE", "the distorted video that goes with -r",
       [](Arguments& to, const char* value) { to.input.distorted.emplace_back(value); }},
      {"json", 0, "", "write the checks as JSON, and the totals to standard error",
       [](Arguments& to, const char* /*value*/) { to.parity.json = true; }},
      flags_named({"help"}).front()};
  return {{"Flags", std::move(flags)}};
}

void check_parity_flags(const Arguments& arguments) {
  const video::InputSettings& input = arguments.input;
  if (input.reference.empty() != input.distorted.empty())
    fail_usage("give both -r and -d to check your own videos, or neither to check generated clips");
  if (input.distorted.size() > 1) fail_usage("vmaf parity reads one pair of videos; give one file after -d");
}

}  // namespace lockstep::options

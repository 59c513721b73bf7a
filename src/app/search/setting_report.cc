#include "app/search/setting_report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "app/report/summary.h"

namespace lockstep::search {
namespace {

std::string size_text(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.2f} GB", bytes / 1e9);
  return bytes >= 1e6 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.0f} kB", bytes / 1e3);
}

double bytes_of(const Context& context, const Estimate& estimate) {
  return estimate.bitrate * context.source.seconds() / 8;
}

double seconds_of(const Context& context, const Estimate& estimate) {
  return estimate.seconds_per_frame * static_cast<double>(context.source.frames());
}

Json by_target(const Context& context, std::span<const double> values) {
  Json json = Json::object();
  for (size_t i = 0; i < values.size(); ++i) json[context.targets[i].name()] = values[i];
  return json;
}

}  // namespace

std::string scores_text(const Context& context, const Estimate& estimate) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < context.targets.size(); ++i) {
    const double uncertainty = estimate.uncertainties[i];
    parts.push_back(fmt::format("{} {}{}", context.targets[i].name(), report::score_text(estimate.values[i]),
                                uncertainty > 0 ? fmt::format(" ± {:.2g}", uncertainty) : ""));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string targets_text(const Context& context) {
  std::vector<std::string> parts;
  parts.reserve(context.targets.size());
  for (const Target& target : context.targets)
    parts.push_back(fmt::format("{} of at {} {}", target.name(), target.lower_is_better() ? "most" : "least",
                                target.threshold().limit));
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string effort_text(const Context& context, std::span<const Probe> probes, std::string_view of_what) {
  const auto cached = std::ranges::count_if(probes, &Probe::cached);
  return fmt::format("{} probe{} of {}{}, in {}", probes.size(), probes.size() == 1 ? "" : "s", of_what,
                     cached > 0 ? fmt::format(" ({} from the cache)", cached) : "",
                     report::clock_text(context.seconds_so_far()));
}

void add_facts(Document& document, const Context& context, const Estimate& estimate) {
  const bool predicted = estimate.uncertainties.front() > 0;
  document.facts.emplace_back(
      "score",
      scores_text(context, estimate) + (predicted ? ", predicted for nine encodes in ten" : ", measured"));
  document.facts.emplace_back(
      "size", fmt::format("{}{} of video, at {}", predicted ? "about " : "",
                          size_text(bytes_of(context, estimate)), report::bitrate_text(estimate.bitrate)));
  document.facts.emplace_back(
      "time",
      fmt::format("about {} to encode", report::clock_text(std::ceil(seconds_of(context, estimate)))));
}

Table probes_table(const Context& context, std::span<const Probe> probes) {
  Table table{"Probes", {{"frames", "size", context.encoder.setting_name(), "bitrate"}}};
  for (const Target& target : context.targets) table.rows.front().push_back(target.name());
  for (const Probe& probe : probes) {
    const Scene& part = probe.trial.segment.scored;
    report::Row& row = table.rows.emplace_back(report::Row{
        fmt::format("{} to {}", part.first, part.end - 1), fmt::format("{}x{}", probe.width, probe.height),
        context.encoder.setting_text(probe.trial.level), report::bitrate_text(probe.bitrate)});
    for (const double value : probe.values(context.targets)) row.push_back(report::score_text(value));
  }
  return table;
}

Document start_document(const Context& context, std::string kind) {
  return {.kind = std::move(kind),
          .subject = std::filesystem::path(context.source.info().path).filename().string(),
          .warnings = context.warnings};
}

Json setting_json(const Context& context, double level) {
  return Json::parse(context.encoder.setting_text(level));
}

Json describe_source(const Context& context) {
  Json reference = report::describe_video(context.source.info());
  reference["frames"] = context.source.frames();
  return {{"seconds", context.seconds_so_far()},
          {"score", context.targets.front().threshold().score},
          {"reference", reference},
          {"models", context.models}};
}

Json describe_request(const Context& context) {
  Json targets = Json::array();
  for (const Target& target : context.targets) {
    targets.push_back({{"name", target.name()},
                       {"limit", target.threshold().limit},
                       {"better", target.lower_is_better() ? "lower" : "higher"}});
  }
  return {{"encoder", context.encoder.name},
          {"encoder_args", context.request.encoder_args},
          {"setting", context.encoder.setting_name()},
          {"targets", targets}};
}

Json describe_estimate(const Context& context, const Estimate& estimate) {
  return {{"value", setting_json(context, estimate.level)},
          {"scores", by_target(context, estimate.values)},
          {"uncertainties", by_target(context, estimate.uncertainties)},
          {"bitrate", estimate.bitrate},
          {"bytes", std::llround(bytes_of(context, estimate))},
          {"encode_seconds", seconds_of(context, estimate)}};
}

Json describe_probes(const Context& context, std::span<const Probe> probes) {
  Json all = Json::array();
  for (const Probe& probe : probes) {
    const Segment& segment = probe.trial.segment;
    all.push_back({{"value", setting_json(context, probe.trial.level)},
                   {"width", probe.width},
                   {"height", probe.height},
                   {"first_frame", segment.scored.first},
                   {"frames", segment.scored.frames()},
                   {"weight", segment.weight},
                   {"scores", by_target(context, probe.values(context.targets))},
                   {"bitrate", probe.bitrate},
                   {"cached", probe.cached}});
  }
  return all;
}

}  // namespace lockstep::search

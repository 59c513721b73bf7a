#include "lockstep/features.h"

#include <algorithm>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/within.h"
#include "engine/request.h"
#include "lockstep/device.h"

namespace lockstep {
namespace {

constexpr Message kUnknownMetric{Severity::kError, "unknown_metric",
                                 R"(there is no metric "{metric}"; the nearest is {nearest})"};
constexpr Message kModelOptionTaken{
    Severity::kError, "conflicting_requests",
    "{metric}: a model needs {option}={value}, but an earlier request writes the same keys with "
    "{option}={earlier_value}; give every model {metric}.{option}={earlier_value}, or score them in separate "
    "runs"};
constexpr Message kOptionTaken{
    Severity::kError, "conflicting_requests",
    "{metric}: {option}={value} cannot be applied, since an earlier request writes the same keys with "
    "{option}={earlier_value}. Ask for {metric} once; if a model reads it, add :{metric}.{option}={value} to "
    "that model"};

struct NamedMetric {
  const Metric* metric;
  std::string_view backend;
};

NamedMetric resolve(std::string_view name) {
  if (const Metric* metric = find_metric(name)) return {metric, ""};
  for (const std::string_view backend : backend_names()) {
    if (!name.ends_with(fmt::format("_{}", backend))) continue;
    std::string_view stem = name.substr(0, name.size() - backend.size() - 1);
    // The VMAFx fork of libvmaf puts this prefix on some of its GPU metrics' names.
    if (constexpr std::string_view kPrefix = "integer_"; stem.starts_with(kPrefix)) {
      stem.remove_prefix(kPrefix.size());
    }
    if (const Metric* metric = find_metric(stem)) return {metric, backend};
  }
  std::vector<std::string_view> known;
  for (const Metric* metric : all_metrics()) known.push_back(metric->name);
  fail(kUnknownMetric, name, nearest_name(name, known));
}

// Finds the earlier request that writes the same keys, if there is one.
auto find_same_keys(std::vector<std::shared_ptr<const Request>>& requests, const Metric& metric,
                    const OptionValues& options) {
  const std::string suffix = options.key_suffix();
  return std::ranges::find_if(requests, [&](const auto& request) {
    return request->metric == &metric && request->options.key_suffix() == suffix;
  });
}

bool is_merged(const Metric& metric, const OptionSpec& spec) {
  return std::ranges::count(metric.merged_options, spec.name) > 0;
}

}  // namespace

void Features::add(std::string_view metric, const OptionMap& options) {
  const NamedMetric named = resolve(metric);
  add({named.metric, OptionValues(named.metric->name, named.metric->options, options, warn_), named.backend});
}

void Features::add_output(std::string_view output, const OptionMap& options) {
  const Metric* metric = find_output(output).metric;
  if (metric == nullptr) fail("no metric of this build writes the feature \"{}\"", output);
  const OptionValues wanted(metric->name, metric->options, options, warn_);
  add({metric, wanted, ""});

  // A user's request may inherit an option from an earlier request. A model must not, because it was trained
  // with the option's default.
  const OptionValues& used = (*find_same_keys(requests_, *metric, wanted))->options;
  for (size_t i = 0; i < metric->options.size(); ++i) {
    const OptionSpec& spec = metric->options[i];
    const bool is_harmless = spec.only_adds_outputs || is_merged(*metric, spec);
    if (used[i] == wanted[i] || wanted[i] != spec.fallback || is_harmless) continue;
    warn_(diagnose(kModelOptionTaken, metric->name, spec.name, to_string(wanted[i]), to_string(used[i])));
  }
}

void Features::add(Request request) {
  const Metric& metric = *request.metric;
  if (metric.check != nullptr) within(metric.name, [&] { metric.check(request.options); });

  const auto earlier = find_same_keys(requests_, metric, request.options);
  if (earlier == requests_.end()) {
    requests_.push_back(std::make_shared<const Request>(std::move(request)));
    return;
  }

  const Request& first = **earlier;
  if (!request.backend.empty() && !first.backend.empty() && request.backend != first.backend) {
    fail("{} is asked for on both {} and {}, which would write the same keys", metric.name, first.backend,
         request.backend);
  }
  OptionMap merged;
  bool adds_something = first.backend.empty() && !request.backend.empty();
  for (size_t i = 0; i < metric.options.size(); ++i) {
    const OptionSpec& spec = metric.options[i];
    const OptionValue& later = request.options[i];
    const bool added = first.options[i] == spec.fallback && is_merged(metric, spec);
    const OptionValue& kept = added ? later : first.options[i];
    adds_something |= kept != first.options[i];
    if (kept != spec.fallback) merged[std::string(spec.name)] = to_string(kept);
    if (later == kept || later == spec.fallback) continue;
    warn_(diagnose(kOptionTaken, metric.name, spec.name, to_string(later),
                   kept == spec.fallback && !spec.unless_given.empty() ? "(not given)" : to_string(kept)));
  }
  // Callers detect a change by comparing the requests' pointers, so an unchanged request is not replaced.
  if (!adds_something) return;
  *earlier = std::make_shared<const Request>(
      Request{&metric, OptionValues(metric.name, metric.options, merged, warn_),
              request.backend.empty() ? first.backend : request.backend});
}

void Features::convert_for(std::string_view model, const std::optional<ConversionTarget>& target) {
  if (!first_model_) {
    first_model_ = model;
    target_ = target;
  } else if (target != target_) {
    fail(
        "the models {} and {} differ in conversion_target, so they need different pictures; score them in "
        "separate runs",
        *first_model_, model);
  }
}

Features Features::without_conversion() const {
  Features plain = *this;
  plain.target_.reset();
  return plain;
}

std::string_view Features::named_backend() const {
  for (const auto& request : requests_) {
    if (!request->backend.empty()) return request->backend;
  }
  return {};
}

}  // namespace lockstep

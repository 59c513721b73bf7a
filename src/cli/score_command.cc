#include "cli/score_command.h"

#include <algorithm>
#include <chrono>

#include "cli/devices.h"
#include "cli/usage_error.h"
#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/thread_pool.h"
#include "input/pair_reader.h"
#include "lockstep/scorer.h"
#include "metrics/metric.h"

namespace lockstep::cli {
namespace {

// Clients overload a metric and its float twin alike, so only a name that is no metric at all is doubtful.
void check_unused_overload(std::string_view name, Console& console) {
  std::vector<std::string_view> known;
  for (const Metric* metric : all_metrics()) known.push_back(metric->name);
  if (std::ranges::count(known, name) > 0) return;
  console.warn(fmt::format("the options for the unknown metric \"{}\" are ignored; the nearest is {}", name,
                           nearest_name(name, known)));
}

std::vector<Model> load_models(const std::vector<ModelRequest>& requests, Console& console) {
  std::vector<Model> models;
  for (const ModelRequest& request : requests) {
    Model model = request.version.empty() ? Model::from_file(request.path, request.settings)
                                          : Model::from_version(request.version, request.settings);
    if (std::ranges::count(models, model.name(), &Model::name) > 0) {
      fail_usage("two models are named \"{}\"; give one of them :name=ANOTHER", model.name());
    }
    for (const auto& [metric, options] : request.overloads) {
      if (!overload(model, metric, options)) check_unused_overload(metric, console);
    }
    models.push_back(std::move(model));
  }
  return models;
}

Features gather_features(const std::vector<Model>& models, const std::vector<FeatureRequest>& requests,
                         Console& console) {
  if (models.empty() && requests.empty())
    console.warn("nothing is computed: --no_prediction needs a --feature or a --model");
  Features features(console.warnings());
  for (const Model& model : models) add_features(features, model);
  for (const FeatureRequest& request : requests) {
    try {
      features.add(request.metric, request.options);
    } catch (const Error& error) {
      if (request.preset.empty()) throw;
      fail(error.code(), "{} needs {}: {}", request.preset, request.metric, error.what());
    }
  }
  return features;
}

std::optional<LogFile> prepare_log(const Arguments& arguments) {
  if (!arguments.output) return std::nullopt;
  std::vector<std::string> inputs{arguments.input.reference, arguments.input.distorted};
  for (const ModelRequest& model : arguments.models) inputs.push_back(model.path);
  return LogFile(*arguments.output, inputs);
}

input::InputSettings reporting_to(Console& console, input::InputSettings settings) {
  settings.warn = console.warnings();
  settings.announce = console.notes();
  return settings;
}

}  // namespace

ScoreCommand::ScoreCommand(const Arguments& arguments, Console& console)
    : arguments_(arguments),
      console_(console),
      threads_(arguments.threads.value_or(usable_cores())),
      models_(load_models(arguments.models, console)),
      features_(gather_features(models_, arguments.features, console)),
      log_(prepare_log(arguments)),
      inputs_(reporting_to(console, arguments.input)),
      plan_(make_plan()) {}

Plan ScoreCommand::make_plan() const {
  const Format& format = inputs_.format();
  Workload workload{.threads = std::clamp(threads_, 1U, usable_cores())};
  if (const std::optional<uint64_t> pairs = inputs_.expected_pairs()) {
    workload.samples =
        static_cast<int64_t>(*pairs / std::max(arguments_.subsample, 1U)) * format.width * format.height;
  }
  return {
      features_,
      format,
      {.device = select_device(arguments_.device, features_.named_backend(), workload, console_.warnings()),
       .subsample = arguments_.subsample,
       .cpumask = arguments_.cpumask,
       .warn = console_.warnings(),
       .open_backend = [this](std::string_view backend) {
         return open_named_backend(arguments_.device, backend);
       }}};
}

void ScoreCommand::run() {
  if (console_.talkative()) console_.print_line(fmt::format("VMAF version {}", version()));
  if (arguments_.explain) {
    for (const Placement& place : plan_.placements()) {
      console_.print_line(fmt::format("{}: {} {}", place.metric, place.backend, place.unit));
    }
  }
  ScoreTable table;
  const Tally tally = score_frames(table);
  const Format& format = inputs_.format();
  const FrameRange range{.first = 0, .last = tally.pairs - 1, .subsample = arguments_.subsample};
  std::vector<ModelSummary> summaries;
  if (arguments_.predict) summaries = predict(models_, table, range, format);
  if (!log_ || console_.talkative()) print_scores(summaries, table, range);
  if (!log_) return;
  const LogSettings settings{.format = arguments_.log_format,
                             .precision = arguments_.precision.value_or(Precision()),
                             .width = format.width,
                             .height = format.height,
                             .fps = tally.fps,
                             .pooled = range};
  log_->write([&](std::FILE* file) { write_log(file, table, settings); });
}

ScoreCommand::Tally ScoreCommand::score_frames(ScoreTable& table) {
  using Clock = std::chrono::steady_clock;
  Scorer scorer(plan_, table, {.threads = threads_});
  input::PairReader reader(inputs_, scorer.pictures(), threads_);
  const std::optional<uint64_t> expected = inputs_.expected_pairs();
  const Clock::time_point start = Clock::now();
  uint32_t pairs = 0;
  while (const std::optional<input::Pair> pair = reader.next()) {
    scorer.push(pair->index, pair->reference, pair->distorted);
    console_.show_progress(++pairs, expected, Clock::now() - start, false);
  }
  scorer.flush();
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  console_.show_progress(pairs, pairs, elapsed, true);
  if (const auto& lengths = reader.unequal_lengths())
    report_unequal_lengths(lengths->shorter, lengths->longer);
  return {pairs, pairs / elapsed.count()};
}

// A warning, but in libvmaf's very words, which scripts look for.
void ScoreCommand::report_unequal_lengths(const std::string& shorter, const std::string& longer) const {
  const std::string message = fmt::format("\"{}\" ended before \"{}\".", shorter, longer);
  if (arguments_.strict) console_.warn(message);
  console_.print_line("\n" + message);
}

void ScoreCommand::print_scores(const std::vector<ModelSummary>& summaries, const ScoreTable& table,
                                const FrameRange& range) const {
  const Precision precision = arguments_.precision.value_or(Precision::parse("legacy"));
  const auto print = [&](std::string_view label, double mean, std::string_view rest = "") {
    console_.print_line(fmt::format("{}: {}{}", label, precision.format(mean), rest));
  };
  for (size_t i = 0; i < summaries.size(); ++i) print(arguments_.models[i].label(), summaries[i].score.mean);
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (const std::optional<CollectionScore>& score = summaries[i].collection) {
      print(arguments_.models[i].label(), score->bagging,
            fmt::format(", ci.p95: [{}, {}], stddev: {}", precision.format(score->low),
                        precision.format(score->high), precision.format(score->stddev)));
    }
  }
  // With neither a model nor a log, the run would leave no result at all.
  if (!summaries.empty() || log_) return;
  for (const Column& column : table.columns()) {
    if (column.get(0)) print(column.log_name(), pool(column, range).mean);
  }
}

}  // namespace lockstep::cli

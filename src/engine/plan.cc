#include "lockstep/plan.h"

#include <algorithm>
#include <map>

#include "core/arithmetic.h"
#include "core/fail.h"
#include "core/within.h"
#include "engine/steps.h"
#include "hdr/conversion.h"

namespace lockstep {
namespace {

constexpr Message kKeyTaken{
    Severity::kError, "key_taken",
    "{metric}: two requests would both write {key}, and only the first can; score them in separate runs"};

constexpr Message kConvertedForModel{Severity::kError, "converted_for_model",
                                     "{metric} needs the video's own colours, but a model converts the "
                                     "pictures; score it in a run of its own, with -n"};

// Adds the work of one request to the steps.
class RequestPlanner final : public Planner {
 public:
  RequestPlanner(Plan::Steps& steps, const Request& request, DeviceHandle device, const WarningSink& warn)
      : steps_(steps),
        metric_(*request.metric),
        options_(request.options_for(steps.format)),
        device_(std::move(device)),
        warn_(warn) {}

  void plan() {
    within(metric_.name, [&] { metric_.plan(options_, *this); });
    for (const Diagnostic& warning : warnings_) warn_(warning);
  }

  const Format& format() const override { return steps_.format; }
  void warn(Diagnostic diagnostic) override { warnings_.push_back(std::move(diagnostic)); }

  Key key(std::string_view log_name, Written written) override {
    const auto output = std::ranges::find(metric_.outputs, log_name, &Output::log_name);
    if (output == metric_.outputs.end()) fail("{} is not among its declared outputs", log_name);
    ColumnNames names = column_names(*output, options_);
    if (std::ranges::any_of(steps_.columns,
                            [&](const auto& taken) { return taken.names.name == names.name; })) {
      warn(diagnose(kKeyTaken, metric_.name, names.log_name));
      return {};
    }
    steps_.columns.push_back({std::move(names), written, output->better, output->clip_score});
    return {static_cast<int>(steps_.columns.size()) - 1};
  }

  void set_delay(Key key, int frames) override {
    if (key.column >= 0) steps_.columns[key.column].delay = frames;
  }

  void set_conditions(Key key, std::string text) override {
    if (key.column >= 0) steps_.columns[key.column].conditions = std::move(text);
  }

  void finish(std::function<void(FrameScores&)> formulas, int lookahead) override {
    if (lookahead > FrameScores::kMaxReach) fail("looks further ahead than the engine keeps sums");
    steps_.formulas.push_back({std::move(formulas), lookahead, metric_.every_frame});
  }

  void offer_map(HeatMap map) override { steps_.maps.push_back(std::move(map)); }

  void summarize(MakeSummary make) override { steps_.summaries.push_back(std::move(make)); }

 private:
  int find_or_add(const std::function<bool(const Pass&)>& matches,
                  const std::function<std::unique_ptr<Pass>(int)>& make) override {
    auto& all = steps_.measurements;
    auto found =
        std::ranges::find_if(all, [&](const auto& m) { return m.device == device_ && matches(*m.pass); });
    if (found == all.end()) found = all.insert(all.end(), {make(steps_.distorted), device_});
    found->every_frame |= metric_.every_frame;
    return static_cast<int>(found - all.begin());
  }

  Pass& pass(int index) override { return *steps_.measurements[index].pass; }

  Plan::Steps& steps_;
  const Metric& metric_;
  OptionValues options_;
  DeviceHandle device_;
  const WarningSink& warn_;
  std::vector<Diagnostic> warnings_;
};

void note_placement(Plan::Steps& steps, const Metric& metric, const DeviceHandle& device) {
  Placement placement{std::string(metric.name), "cpu", std::string(simd::name(steps.target))};
  if (device) {
    placement.backend = device->info().backend;
    placement.unit = device->info().name;
  }
  const bool listed = std::ranges::any_of(steps.placements, [&](const Placement& other) {
    return other.metric == placement.metric && other.backend == placement.backend;
  });
  if (!listed) steps.placements.push_back(std::move(placement));
}

void plan_conversion(Plan::Steps& steps, const ConversionTarget& target, const PlanSettings& settings) {
  const auto fits = [](const auto& list, int size) { return list.empty() || std::ssize(list) == size; };
  if (!fits(settings.colours, 1 + steps.distorted) || !fits(settings.distorted_formats, steps.distorted)) {
    fail("a plan's colours and formats need one entry for each video");
  }
  std::ranges::copy(settings.distorted_formats, steps.sources.begin() + 1);
  steps.conversion =
      std::make_shared<const Conversion>(target, steps.sources, settings.colours, settings.warn);
  steps.format = steps.conversion->format();
  steps.planes = steps.format.planes();
}

}  // namespace

void Plan::Steps::lay_out() {
  for (Measurement& measurement : measurements) {
    const Reads reads = measurement.reads = measurement.pass->reads();
    measurement.offset = sums_bytes;
    sums_bytes += round_up(measurement.pass->sums_bytes(), sizeof(uint64_t));
    needs_neighbours |= reads.reach() > 0;
    if (reads.chroma) planes = format.planes();
  }
  for (const Formulas& each : formulas) lookahead = std::max(lookahead, each.lookahead);
  needs_neighbours |= lookahead > 0;
}

Plan::Plan(const Features& features, const Format& format, const PlanSettings& settings) {
  format.check();
  if (settings.distorted < 1) fail("a plan needs at least one distorted video");
  auto steps = std::make_shared<Steps>();
  steps->format = format;
  steps->distorted = settings.distorted;
  steps->subsample = std::max(1U, settings.subsample);
  steps->target = simd::best_target(settings.cpumask);
  steps->sources.assign(1 + settings.distorted, format);
  if (const auto& target = features.conversion_target()) plan_conversion(*steps, *target, settings);

  std::map<std::string_view, DeviceHandle> devices{{"", settings.device}};
  if (settings.device) devices[settings.device->info().backend] = settings.device;
  for (const auto& request : features.requests()) {
    if (steps->conversion && request->metric->works_in_rgb) fail(kConvertedForModel, request->metric->name);
    if (!devices.contains(request->backend))
      devices[request->backend] = settings.open_backend(request->backend);
    const DeviceHandle& device = devices[request->backend];
    RequestPlanner(*steps, *request, device, settings.warn).plan();
    note_placement(*steps, *request->metric, device);
  }
  steps->lay_out();
  steps_ = std::move(steps);
}

const Format& Plan::format() const { return steps_->sources.front(); }
const Format& Plan::scored_format() const { return steps_->format; }
int Plan::planes() const { return steps_->planes; }
const std::vector<Placement>& Plan::placements() const { return steps_->placements; }

int Plan::lead_in() const {
  int frames = 0;
  for (const auto& measurement : steps_->measurements) frames = std::max(frames, measurement.reads.reach());
  return frames;
}

}  // namespace lockstep

#include <nanobind/ndarray.h>

#include "app/python/bindings.h"
#include "app/python/run.h"

namespace lockstep::python {
namespace {

nb::bytes to_bytes(std::span<const double> values) { return nb::bytes(values.data(), values.size_bytes()); }

nb::bytes to_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::dict frames_of(const report::Results& results, const job::Rendition& rendition) {
  nb::dict frames;
  for (const Column& column : rendition.table.columns()) {
    if (!column.empty())
      frames[to_python(column.log_name())] = to_bytes(report::scores_of(column, results.range(rendition)));
  }
  return frames;
}

nb::dict pooled_of(const report::Results& results, const job::Rendition& rendition) {
  nb::dict pooled;
  for (const Column* column : results.whole_columns(rendition)) {
    const Statistics statistics = pool(*column, results.range(rendition));
    nb::dict values;
    values["min"] = statistics.min;
    values["max"] = statistics.max;
    values["mean"] = statistics.mean;
    values["harmonic_mean"] = statistics.harmonic_mean;
    pooled[to_python(column->log_name())] = values;
  }
  return pooled;
}

nb::object or_none(std::optional<double> value) { return value ? nb::cast(*value) : nb::none(); }

nb::list findings_of(const job::Rendition& rendition) {
  nb::list findings;
  for (const auto& [diagnostic, side, span] : rendition.findings) {
    findings.append(nb::make_tuple(to_python(diagnostic), to_python(std::string(name_of(side))), span.first,
                                   span.frames, or_none(span.start), or_none(span.end)));
  }
  return findings;
}

nb::list frame_map_of(const job::Rendition& rendition) {
  nb::list runs;
  for (const video::Run& run : rendition.match.frames.runs())
    runs.append(nb::make_tuple(run.reference, run.distorted, run.length, run.step));
  return runs;
}

nb::dict describe(const report::Results& results, const job::Rendition& rendition) {
  nb::dict aggregates;
  for (const auto& [name, value] : rendition.table.aggregates()) aggregates[to_python(name)] = value;
  nb::dict clip_scores;
  for (const Column* column : results.whole_columns(rendition)) {
    if (!report::aggregate_of(rendition, column->log_name()).empty())
      clip_scores[to_python(column->log_name())] = results.clip_score(rendition, column->log_name());
  }
  nb::dict conditions;
  for (const auto& [name, text] : rendition.table.conditions()) conditions[to_python(name)] = to_python(text);
  nb::dict models;
  for (size_t i = 0; i < rendition.model_names.size(); ++i)
    models[to_python(rendition.model_names[i])] = to_python(rendition.model_labels[i]);
  nb::dict backends;
  for (const Placement& place : rendition.placements)
    backends[to_python(place.metric)] = to_python(place.backend);
  nb::list diagnostics;
  for (const Diagnostic& diagnostic : rendition.diagnostics) diagnostics.append(to_python(diagnostic));

  nb::dict facts;
  facts["name"] = to_python(report::distinct_name(results.renditions, rendition));
  facts["path"] = to_python(rendition.video.path);
  facts["main_score"] = to_python(results.main_score());
  facts["frames"] = frames_of(results, rendition);
  facts["pooled"] = pooled_of(results, rendition);
  facts["aggregates"] = aggregates;
  facts["_clip_scores"] = clip_scores;
  facts["conditions"] = conditions;
  facts["models"] = models;
  facts["backends"] = backends;
  facts["diagnostics"] = diagnostics;
  facts["findings"] = findings_of(rendition);
  facts["frame_map"] = frame_map_of(rendition);
  facts["warnings"] = to_list(rendition.messages(Severity::kWarning));
  facts["notes"] = to_list(rendition.messages(Severity::kNote));
  facts["width"] = rendition.measured.width;
  facts["height"] = rendition.measured.height;
  facts["bitdepth"] = rendition.measured.depth;
  facts["bitrate"] = or_none(rendition.bitrate);
  facts["seconds"] = results.seconds;
  facts["length"] = rendition.frames;
  facts["step"] = results.range(rendition).step();
  facts["times"] = to_bytes(rendition.times);
  return facts;
}

nb::list describe_all(const Run& run) {
  const report::Results results = run.results();
  nb::list all;
  for (const job::Rendition& rendition : results.renditions) all.append(describe(results, rendition));
  return all;
}

void write_log(const Run& run, nb::handle path, size_t rendition, int format, nb::handle precision) {
  const std::string place = from_python(path);
  const Precision digits = precision.is_none() ? Precision() : Precision::parse(from_python(precision));
  const GilReleased released;
  run.write_log(place, rendition, static_cast<LogFormat>(format), digits);
}

nb::bytes summary(const Run& run, size_t rendition) { return to_bytes(run.summary({&rendition, 1})); }

template <auto Write>
void write_about(const Run& run, nb::handle path, const nb::list& renditions) {
  const std::string place = from_python(path);
  std::vector<size_t> indices;
  for (const nb::handle index : renditions) indices.push_back(nb::cast<size_t>(index));
  const GilReleased released;
  (run.*Write)(place, indices);
}

double statistic(const nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>& scores, nb::handle name) {
  std::vector<double> values(scores.size());
  for (size_t frame = 0; frame < values.size(); ++frame) values[frame] = scores(frame);
  return report::statistic_of(values, from_python(name));
}

}  // namespace

void bind_run(nb::module_& module) {
  nb::class_<Run>(module, "Run")
      .def("__getstate__", [](const Run& run) { return to_bytes(run.encode()); })
      .def("__setstate__",
           [](Run* run, const nb::bytes& state) {
             new (run) Run({state.c_str(), state.size()}, decoder_module());
           })
      .def("describe", describe_all)
      .def("summary", summary)
      .def("write_log", write_log, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("write_summary", write_about<&Run::write_summary>)
      .def("write_report", write_about<&Run::write_report>);
  module.def("statistic", statistic);
}

}  // namespace lockstep::python

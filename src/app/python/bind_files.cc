#include <nanobind/stl/optional.h>

#include <nlohmann/json.hpp>

#include "app/chunk/count.h"
#include "app/chunk/files.h"
#include "app/chunk/recorder.h"
#include "app/job/files.h"
#include "app/job/input_flags.h"
#include "app/job/models.h"
#include "app/options/command_line.h"
#include "app/options/flag_parser.h"
#include "app/python/bindings.h"
#include "app/python/run.h"
#include "app/report/summary.h"
#include "engine/request.h"
#include "video/playlist/playlist.h"
#include "video/read/open_videos.h"
#include "video/read/variants.h"

namespace lockstep::python {
namespace {

options::Arguments arguments_for(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  options::Arguments arguments = options::parse_options(each_from_python(words));
  arguments.input.reference = from_python(reference);
  arguments.input.distorted = each_from_python(distorted);
  arguments.input.decoder_module = decoder_module();
  return arguments;
}

// Throws for any mistake in the options, and returns the paths of the model files.
nb::list check_options(const nb::list& words) {
  const options::Arguments arguments = options::parse_options(each_from_python(words));
  job::gather_features(job::load_models(arguments.models), arguments.features);
  return to_list(job::model_files(arguments));
}

// Returns the full name, the value and the group in --help of each flag, however it is abbreviated.
nb::list split_flags(const nb::list& words) {
  nb::list found;
  std::vector<options::Flag> flags;
  for (options::FlagGroup& group : options::flag_groups()) {
    for (options::Flag& flag : group.flags) {
      flag.apply = [&found, name = flag.name, is_switch = flag.value.empty(), title = group.title](
                       options::Arguments& /*to*/, const char* value) {
        const nb::object text = is_switch || value == nullptr ? nb::none() : nb::object(to_python(value));
        found.append(nb::make_tuple(to_python(name), text, to_python(title)));
      };
      flags.push_back(std::move(flag));
    }
  }
  options::Arguments unused;
  options::FlagParser(std::move(flags)).parse(each_from_python(words), unused);
  return found;
}

// Returns the items of -m that change a model's scores, in a fixed order.
nb::list adjustments_of(const job::ModelRequest& request) {
  std::vector<std::string> items;
  if (request.settings.disable_clip) items.emplace_back("disable_clip");
  if (request.settings.enable_transform) items.emplace_back("enable_transform");
  for (const auto& [metric, overloads] : request.overloads) {
    for (const auto& [key, value] : overloads) {
      const char* quote = value.find(':') == std::string::npos ? "" : "\"";
      items.push_back(fmt::format("{}.{}={}{}{}", metric, key, quote, value, quote));
    }
  }
  return to_list(items);
}

// Returns the path, the name and the adjustments in a value of -m, without reading any file.
nb::tuple split_model(nb::handle text) {
  const job::ModelRequest request = options::parse_model(from_python(text));
  return nb::make_tuple(to_python(request.path), to_python(request.settings.name), adjustments_of(request));
}

// Returns the score's name, the version or path, and the adjustments of each model that predicts a score.
nb::list describe_models(const nb::list& words) {
  const options::Arguments arguments = options::parse_options(each_from_python(words));
  const std::vector<Model> models = job::load_models(arguments.models);
  nb::list described;
  for (size_t i = 0; i < models.size() && arguments.predict; ++i) {
    const job::ModelRequest& request = arguments.models[i];
    described.append(
        nb::make_tuple(to_python(models[i].name()), to_python(request.label()), adjustments_of(request)));
  }
  return described;
}

// Heat maps are the only files that a metric writes. A feature, an overload or a model file can ask for them.
bool writes_heat_maps(const nb::list& words) {
  const options::Arguments arguments = options::parse_options(each_from_python(words));
  const Features features = job::gather_features(job::load_models(arguments.models), arguments.features);
  for (const auto& request : features.requests()) {
    for (size_t i = 0; const OptionSpec& spec : request->options.specs()) {
      const OptionValue& value = request->options[i++];
      if (spec.name == "heatmaps_path" && !std::get<std::string>(value).empty()) return true;
    }
  }
  return false;
}

// Returns the names of all metrics' outputs. Each column of a metric has a name that starts with one of them.
nb::list output_names() {
  nb::list names;
  for (const Metric* metric : all_metrics()) {
    for (const Output& output : metric->outputs) names.append(to_python(output.log_name));
  }
  return names;
}

// Returns a summary's members about one distorted video as JSON, with the bitrate of its frames from `first`
// up to `end`. It reads the packets, and scores nothing.
nb::str describe_encode(const nb::list& words, nb::handle reference, const nb::list& distorted,
                        uint64_t first, uint64_t end) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  nlohmann::ordered_json facts;
  {
    const GilReleased released;
    video::Video video = std::move(
        video::open_videos(video::expand_variants(arguments.input), /*threads=*/0, ignore_warning).back());
    facts = report::describe_video(video.info());
    facts.erase("path");
    if (!video.info().codec.empty()) {
      facts["frames"] = video.packet_times().size();
      facts["bitrate"] = video.bitrate(first, end);
    }
  }
  return to_python(facts.dump());
}

// Returns the distorted videos after expanding any master playlists.
nb::list list_renditions(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  return to_list(video::expand_variants(arguments_for(words, reference, distorted).input).distorted);
}

// Returns every file that is opened to read the videos.
nb::list list_files(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  options::Arguments arguments = arguments_for(words, reference, distorted);
  arguments.models.clear();
  return to_list(job::files_read(arguments));
}

Run score_files(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  const job::Hooks hooks = hooks_for(arguments);
  const GilReleased released;
  job::Job job(arguments, hooks);
  const job::Outcome outcome = job.run(interruptible());
  return {job, outcome.seconds};
}

uint32_t count_frames(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  const GilReleased released;
  return chunk::count_frames(arguments);
}

nb::list divide(const nb::list& words, nb::handle reference, const nb::list& distorted, uint32_t frames) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  std::vector<chunk::Range> ranges;
  {
    const GilReleased released;
    ranges = chunk::divide(arguments, frames);
  }
  nb::list pairs;
  for (const chunk::Range& range : ranges) pairs.append(nb::make_tuple(range.first, range.end));
  return pairs;
}

nb::bytes score_chunk(const nb::list& words, nb::handle reference, const nb::list& distorted,
                      nb::handle range) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  const chunk::Range frames = chunk::Range::parse(from_python(range));
  const job::Hooks hooks = hooks_for(arguments);
  std::string encoded;
  {
    const GilReleased released;
    encoded = chunk::encode(chunk::Recorder(arguments, frames, hooks).run(interruptible()));
  }
  return nb::bytes(encoded.data(), encoded.size());
}

// Each item of `chunks` is a chunk's bytes or its path.
Run merge(const nb::list& chunks) {
  const std::string decoder = decoder_module();
  std::vector<chunk::Part> parts;
  std::vector<std::string> files;
  for (const nb::handle given : chunks) {
    chunk::Part& part = parts.emplace_back();
    if (nb::isinstance<nb::bytes>(given)) {
      const auto bytes = nb::borrow<nb::bytes>(given);
      part.name = "chunks[" + std::to_string(parts.size() - 1) + "]";
      part.chunk = chunk::decode({bytes.c_str(), bytes.size()}, part.name);
    } else {
      part.name = files.emplace_back(from_python(given));
      const GilReleased released;
      video::Checkpoint::pass();
      part.chunk = chunk::load(part.name);
    }
    part.chunk.input.decoder_module = decoder;
  }
  const GilReleased released;
  Run run(std::move(parts));
  run.protect(files);
  return run;
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("check_options", check_options);
  module.def("split_flags", split_flags);
  module.def("split_model", split_model);
  module.def("describe_models", describe_models);
  module.def("writes_heat_maps", writes_heat_maps);
  module.def("output_names", output_names);
  module.def("describe_encode", describe_encode);
  module.def("summaries_file",
             [](nb::handle path) { return to_python(search::summaries_file(from_python(path))); });
  module.def("input_flags", [] {
    nb::dict is_switch;
    for (const job::InputFlag& flag : job::input_flags())
      is_switch[to_python(std::string(flag.name))] = flag.value.empty();
    return is_switch;
  });
  module.def("playlist_root", [](const nb::list& words) {
    return to_python(options::parse_options(each_from_python(words)).input.playlist_root);
  });
  module.def("is_url", [](nb::handle name) { return playlist::is_url(from_python(name)); });
  module.def("list_renditions", list_renditions);
  module.def("list_files", list_files);
  module.def("score_files", score_files);
  module.def("count_frames", count_frames);
  module.def("divide", divide);
  module.def("score_chunk", score_chunk);
  module.def("merge", merge);
}

}  // namespace lockstep::python

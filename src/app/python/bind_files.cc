#include <nanobind/stl/optional.h>

#include "app/chunk/count.h"
#include "app/chunk/files.h"
#include "app/chunk/recorder.h"
#include "app/job/files.h"
#include "app/job/input_flags.h"
#include "app/job/models.h"
#include "app/options/command_line.h"
#include "app/python/bindings.h"
#include "app/python/run.h"
#include "video/playlist/playlist.h"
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

// Gives the paths of the model files.
nb::list check_options(const nb::list& words) {
  const options::Arguments arguments = options::parse_options(each_from_python(words));
  job::gather_features(job::load_models(arguments.models), arguments.features);
  return to_list(job::model_files(arguments));
}

// The distorted videos that these stand for, once master playlists are expanded.
nb::list list_renditions(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  return to_list(video::expand_variants(arguments_for(words, reference, distorted).input).distorted);
}

// The files that reading these videos opens.
nb::list list_files(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  options::Arguments arguments = arguments_for(words, reference, distorted);
  arguments.models.clear();
  return to_list(job::files_read(arguments));
}

Run score_files(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  const job::Hooks hooks = hooks_for(arguments);
  const Released released;
  job::Job job(arguments, hooks);
  const job::Outcome outcome = job.run(interruptible());
  return {job, outcome.seconds};
}

uint32_t count_frames(const nb::list& words, nb::handle reference, const nb::list& distorted) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  const Released released;
  return chunk::count_frames(arguments);
}

nb::list divide(const nb::list& words, nb::handle reference, const nb::list& distorted, uint32_t frames) {
  const options::Arguments arguments = arguments_for(words, reference, distorted);
  std::vector<chunk::Range> ranges;
  {
    const Released released;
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
    const Released released;
    encoded = chunk::encode(chunk::Recorder(arguments, frames, hooks).run(interruptible()));
  }
  return nb::bytes(encoded.data(), encoded.size());
}

// Each is a chunk's bytes, or its path.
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
      const Released released;
      video::Checkpoint::pass();
      part.chunk = chunk::load(part.name);
    }
    part.chunk.input.decoder_module = decoder;
  }
  const Released released;
  Run run(std::move(parts));
  run.protect(files);
  return run;
}

}  // namespace

void bind_files(nb::module_& module) {
  module.def("check_options", check_options);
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

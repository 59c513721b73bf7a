#include "app/options/command_line.h"
#include "app/options/log_file.h"
#include "app/options/search_flags.h"
#include "app/python/bindings.h"

namespace lockstep::python {
namespace {

// Runs a search, a ladder or a comparison, and returns the answer's text, summary, page and zones.
nb::tuple decide(nb::handle subcommand, const nb::list& words, nb::handle progress) {
  options::Arguments arguments = options::parse_search_subcommand(
      options::search_subcommand(from_python(subcommand)).value(), each_from_python(words));
  arguments.input.decoder_module = decoder_module();
  search::FrontEnd front_end{hooks_for(arguments)};
  if (!progress.is_none()) {
    front_end.on_progress = [progress](std::string_view stage, uint64_t done, uint64_t total) {
      const nb::gil_scoped_acquire gil;
      progress(to_python(stage), done, total);
    };
  }
  search::Answer answer;
  {
    const GilReleased released;
    answer = options::run_search_subcommand(arguments, front_end);
  }
  const auto as_bytes = [](const std::string& text) { return nb::bytes(text.data(), text.size()); };
  return nb::make_tuple(to_python(answer.text), as_bytes(answer.summary), as_bytes(answer.page),
                        as_bytes(answer.zones));
}

void write_output(nb::handle path, nb::handle kind, const nb::bytes& text, const nb::list& inputs) {
  options::LogFile(from_python(path), each_from_python(inputs), from_python(kind))
      .write(std::string_view(text.c_str(), text.size()));
}

}  // namespace

void bind_search(nb::module_& module) {
  module.def("decide", decide, nb::arg(), nb::arg(), nb::arg().none());
  module.def("write_output", write_output);
}

}  // namespace lockstep::python

// Provides what every binding needs from Python: text, errors, messages, the GIL and Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/job/job.h"
#include "app/options/arguments.h"
#include "video/read/checkpoint.h"

namespace lockstep::python {

namespace nb = nanobind;

// All text is converted as Python converts file names, so that any name survives, even inside a message.
std::string from_python(nb::handle text_or_path);
std::vector<std::string> each_from_python(const nb::list& texts);
nb::str to_python(std::string_view text);
nb::list to_list(std::span<const std::string> texts);

// Returns a lockstep_vmaf.Diagnostic.
nb::object to_python(const Diagnostic& diagnostic);

// Makes our exceptions reach Python as those of lockstep_vmaf.errors.
void translate_errors();

// The hooks turn warnings into Python's warnings and send notes to its log. They may be called without the
// GIL.
job::Hooks hooks_for(const options::Arguments& arguments);

// Releases the GIL for as long as it exists. Meanwhile, Checkpoint::pass() runs Python's signal handlers, and
// throws whatever they raise.
class GilReleased {
 public:
  GilReleased();
  ~GilReleased();
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;

 private:
  void handle_signals();

  std::chrono::steady_clock::time_point next_look_;
  video::Checkpoint checkpoint_;
  PyThreadState* thread_;
};

// Returns the path of the package's own decoding module.
std::string decoder_module();

// Lets Ctrl-C stop a job between its frames.
job::Observer interruptible();

}  // namespace lockstep::python

// What every binding needs of Python: text, errors, messages, the GIL and Ctrl-C.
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

// As file names are converted, so that any name survives, in messages too.
std::string from_python(nb::handle text_or_path);
std::vector<std::string> each_from_python(const nb::list& texts);
nb::str to_python(std::string_view text);
nb::list to_list(std::span<const std::string> texts);

// A lockstep_vmaf.Diagnostic.
nb::object to_python(const Diagnostic& diagnostic);

// Makes our exceptions those of lockstep_vmaf.errors.
void translate_errors();

// Warnings become Python's, and notes go to its log. They may be used without the GIL.
job::Hooks hooks_for(const options::Arguments& arguments);

// Releases the GIL. Meanwhile, Checkpoint::pass() runs Python's signal handlers, and throws what they raise.
class Released {
 public:
  Released();
  ~Released();
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;

 private:
  void handle_signals();

  std::chrono::steady_clock::time_point next_look_;
  video::Checkpoint checkpoint_;
  PyThreadState* thread_;
};

// The path of the package's own decoding module.
std::string decoder_module();

// Lets Ctrl-C stop a job between its frames.
job::Observer interruptible();

}  // namespace lockstep::python

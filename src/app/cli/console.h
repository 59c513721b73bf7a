// Writes the command's messages and progress to standard error, and its answers to standard output.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/error.h"

namespace lockstep::cli {

// Throws if the text cannot be written, as when the reader of a pipe has gone.
void print_to_stdout(const std::string& text);

class Console {
 public:
  Console(bool quiet, bool strict);

  // Whether someone is watching, and wants more than warnings.
  bool talkative() const { return talkative_; }

  // Control characters other than line feeds are spelt out.
  void print_line(std::string_view text);
  void print(const Diagnostic& diagnostic);

  // Prints a note or a warning. Under --strict a warning is thrown as an Error instead.
  void report(const Diagnostic& diagnostic);
  WarningSink sink();

  // Redraws the bar if it is due, or if the run is `complete`. There is none before the first frame.
  void show_progress(uint64_t done, std::optional<uint64_t> total, std::chrono::duration<double> elapsed,
                     bool complete);

  // For work in stages: a bar with the stage's name, which may be replaced by the next or cleared.
  void show_stage(std::string_view stage, uint64_t done, uint64_t total,
                  std::chrono::duration<double> elapsed);
  void clear_progress();

 private:
  void draw_bar(const std::string& whole_text, bool complete);

  bool talkative_;
  bool strict_;
  size_t bar_width_ = 0;  // It is 0 while no bar is shown.
  std::chrono::duration<double> next_redraw_{};
};

}  // namespace lockstep::cli

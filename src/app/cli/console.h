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

  // Returns true if standard error is a terminal and -q is not given, so that progress and tables are wanted.
  bool interactive() const { return interactive_; }

  // Spells out control characters other than line feeds, so that a file's name cannot steer the terminal.
  void print_line(std::string_view text);
  void print(const Diagnostic& diagnostic);

  // Prints a note or a warning. Under --strict a warning is thrown as an Error instead.
  void report(const Diagnostic& diagnostic);
  WarningSink sink();

  // Redraws the bar if it is due, or if the run is `complete`. No bar is drawn before the first frame.
  void show_progress(uint64_t done, std::optional<uint64_t> total, std::chrono::duration<double> elapsed,
                     bool complete);

  // Draws a bar with the name of one stage of the work. The next stage's bar replaces it.
  void show_stage(std::string_view stage, uint64_t done, uint64_t total,
                  std::chrono::duration<double> elapsed);
  void clear_progress();

 private:
  void draw_bar(const std::string& whole_text, bool complete);

  bool interactive_;
  bool strict_;
  size_t bar_width_ = 0;  // The width is 0 while no bar is shown.
  std::chrono::duration<double> next_redraw_{};
};

}  // namespace lockstep::cli

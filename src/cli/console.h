// Everything that a run says on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/error.h"

namespace lockstep::cli {

class Console {
 public:
  Console(bool quiet, bool strict);

  // Whether someone is watching, and wants more than warnings.
  bool talkative() const { return talkative_; }

  // Control characters other than line feeds are spelt out.
  void print_line(std::string_view text);
  void report_error(std::string_view message);

  // Each message appears once. Under --strict a warning is thrown as an Error instead.
  void warn(std::string_view message);
  WarningSink warnings();
  WarningSink notes();
  const std::vector<std::string>& warned() const { return warned_; }

  // Redraws the bar if it is due, or if the run is `complete`. There is none before the first frame.
  void show_progress(uint64_t done, std::optional<uint64_t> total, std::chrono::duration<double> elapsed,
                     bool complete);

 private:
  void print_once(std::string_view kind, std::string_view message);

  bool talkative_;
  bool strict_;
  bool bar_visible_ = false;
  std::chrono::duration<double> next_redraw_{};
  std::set<std::string, std::less<>> said_;
  std::vector<std::string> warned_;
};

}  // namespace lockstep::cli

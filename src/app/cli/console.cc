#include "app/cli/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "app/options/strictness.h"
#include "app/report/summary.h"
#include "app/report/text_table.h"
#include "core/os/system_error.h"
#include "core/os/terminal.h"
#include "video/match/messages.h"

namespace lockstep::cli {
namespace {

constexpr size_t kDefaultColumns = 80;
constexpr std::chrono::milliseconds kRedrawInterval(100);

std::string bar_text(uint64_t done, uint64_t total) {
  constexpr size_t kBarWidth = 20;
  done = std::min(done, total);
  return fmt::format("[{:{}}] {:3}%", std::string(kBarWidth * done / total, '#'), kBarWidth,
                     100 * done / total);
}

std::string progress_text(uint64_t done, std::optional<uint64_t> total, double seconds) {
  const double fps = static_cast<double>(done) / seconds;
  if (!total || *total < done)
    return fmt::format("{} frames  {:.1f} fps  {}", done, fps, report::clock_text(seconds));
  const std::string time = done == *total
                               ? "in " + report::clock_text(seconds)
                               : report::clock_text(static_cast<double>(*total - done) / fps) + " left";
  return fmt::format("{}  {}/{} frames  {:.1f} fps  {}", bar_text(done, *total), done, *total, fps, time);
}

}  // namespace

void print_to_stdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    fail_with_errno("write to", "standard output");
}

Console::Console(bool quiet, bool strict)
    : interactive_(!quiet && os::is_terminal(stderr)), strict_(strict) {}

void Console::clear_progress() {
  if (bar_width_ > 0) os::print_to_standard_error(fmt::format("\r{:{}}\r", "", std::exchange(bar_width_, 0)));
}

void Console::print_line(std::string_view text) {
  clear_progress();
  os::print_to_standard_error(report::without_controls(text) + "\n");
}

void Console::print(const Diagnostic& diagnostic) {
  print_line(fmt::format("vmaf: {}: {}{}", name_of(diagnostic.severity), diagnostic.message,
                         diagnostic.code.empty() ? "" : fmt::format(" [{}]", diagnostic.code)));
}

void Console::report(const Diagnostic& diagnostic) {
  if (strict_) options::throw_if_warning(diagnostic);
  // Scripts look for libvmaf's "ended before" line, so it gets no prefix and no code.
  is(diagnostic, video::kEndedEarly) ? print_line("\n" + diagnostic.message) : print(diagnostic);
}

WarningSink Console::sink() { return std::bind_front(&Console::report, this); }

void Console::show_progress(uint64_t done, std::optional<uint64_t> total,
                            std::chrono::duration<double> elapsed, bool complete) {
  if (!interactive_ || done == 0 || (!complete && elapsed < next_redraw_)) return;
  next_redraw_ = elapsed + kRedrawInterval;
  draw_bar(progress_text(done, total, elapsed.count()), complete);
}

void Console::show_stage(std::string_view stage, uint64_t done, uint64_t total,
                         std::chrono::duration<double> elapsed) {
  // The caller restarts `elapsed` at each stage, so a deadline that is further ahead is the last stage's.
  const bool same_stage = next_redraw_ - elapsed <= kRedrawInterval;
  if (!interactive_ || total == 0 || (same_stage && elapsed < next_redraw_)) return;
  next_redraw_ = elapsed + kRedrawInterval;
  const double left = done > 0 ? elapsed.count() * static_cast<double>(total - std::min(done, total)) /
                                     static_cast<double>(done)
                               : 0;
  draw_bar(fmt::format("{}  {}{}", bar_text(done, total), stage,
                       left >= 1 ? fmt::format("  {} left", report::clock_text(left)) : ""),
           /*complete=*/false);
}

void Console::draw_bar(const std::string& whole_text, bool complete) {
  // A line that wrapped could not be overwritten.
  const size_t max_width = os::terminal_columns(stderr).value_or(kDefaultColumns) - 1;
  const std::string text = whole_text.substr(0, max_width);
  // Spaces cover the rest of the last bar, since not every console of Windows takes escape codes.
  os::print_to_standard_error(
      fmt::format("\r{:{}}{}", text, std::min(bar_width_, max_width), complete ? "\n" : ""));
  bar_width_ = complete ? 0 : text.size();
}

}  // namespace lockstep::cli

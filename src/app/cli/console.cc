#include "app/cli/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "app/options/strictness.h"
#include "app/report/summary.h"
#include "core/os/terminal.h"
#include "video/match/messages.h"

namespace lockstep::cli {
namespace {

constexpr size_t kUsualColumns = 80;
constexpr std::chrono::milliseconds kRedrawInterval(100);

// Messages quote names of files and models, which must not steer the terminal.
std::string without_controls(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    const bool control = std::iscntrl(static_cast<unsigned char>(letter)) != 0 && letter != '\n';
    plain += control ? report::printable({&letter, 1}) : std::string(1, letter);
  }
  return plain;
}

std::string clock_text(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_text(uint64_t done, std::optional<uint64_t> total, double seconds) {
  constexpr size_t kBarWidth = 20;
  const double fps = static_cast<double>(done) / seconds;
  if (!total || *total < done)
    return fmt::format("{} frames  {:.1f} fps  {}", done, fps, clock_text(seconds));
  const std::string time = done == *total ? "in " + clock_text(seconds)
                                          : clock_text(static_cast<double>(*total - done) / fps) + " left";
  return fmt::format("[{:{}}] {:3}%  {}/{} frames  {:.1f} fps  {}",
                     std::string(kBarWidth * done / *total, '#'), kBarWidth, 100 * done / *total, done,
                     *total, fps, time);
}

}  // namespace

Console::Console(bool quiet, bool strict) : talkative_(!quiet && os::is_terminal(stderr)), strict_(strict) {}

void Console::print_line(std::string_view text) {
  if (bar_width_ > 0) os::print_to_standard_error(fmt::format("\r{:{}}\r", "", std::exchange(bar_width_, 0)));
  os::print_to_standard_error(without_controls(text) + "\n");
}

void Console::print(const Diagnostic& diagnostic) {
  print_line(fmt::format("vmaf: {}: {}{}", name_of(diagnostic.severity), diagnostic.message,
                         diagnostic.code.empty() ? "" : fmt::format(" [{}]", diagnostic.code)));
}

void Console::report(const Diagnostic& diagnostic) {
  if (strict_) options::throw_if_warning(diagnostic);
  if (!said_.insert(diagnostic.message).second) return;
  // Scripts look for this line just as libvmaf prints it.
  is(diagnostic, video::kEndedEarly) ? print_line("\n" + diagnostic.message) : print(diagnostic);
}

WarningSink Console::sink() { return std::bind_front(&Console::report, this); }

void Console::show_progress(uint64_t done, std::optional<uint64_t> total,
                            std::chrono::duration<double> elapsed, bool complete) {
  if (!talkative_ || done == 0 || (!complete && elapsed < next_redraw_)) return;
  next_redraw_ = elapsed + kRedrawInterval;
  // A line that wrapped could not be overwritten.
  const size_t most = os::terminal_columns(stderr).value_or(kUsualColumns) - 1;
  const std::string text = progress_text(done, total, elapsed.count()).substr(0, most);
  // Spaces cover the rest of the last bar, since not every console of Windows takes escape codes.
  os::print_to_standard_error(
      fmt::format("\r{:{}}{}", text, std::min(bar_width_, most), complete ? "\n" : ""));
  bar_width_ = complete ? 0 : text.size();
}

}  // namespace lockstep::cli

// The vmaf command.
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "cli/chunk_commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/score_command.h"
#include "cli/signals.h"
#include "core/descriptor.h"
#include "core/usage_error.h"
#include "frontend/command_line.h"
#include "frontend/devices.h"
#include "parity/command.h"

namespace lockstep::cli {
namespace {

// libvmaf's, but for kBelowLimit.
enum ExitStatus {
  kSuccess = 0,
  kBadUsage = 1,
  kBelowLimit = 3,
  kFailedWhileScoring = 234,
  kFailedToStart = 255
};

void print_to_stdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    fail_with_errno("write to", "standard output");
}

// `failure` is the status that an exception would call for.
template <class Command>
ExitStatus perform(const frontend::Arguments& arguments, Console& console, ExitStatus& failure) {
  for (const std::string& warning : arguments.warnings) console.warn(warning);
  Command command(arguments, console);
  failure = kFailedWhileScoring;
  return command.run() ? kSuccess : kBelowLimit;
}

int run(int argc, char** argv) {
  handle_signals();
  Console console(false, false);
  ExitStatus failure = kFailedToStart;
  try {
    const frontend::Arguments arguments = frontend::parse_command_line(argc, argv);
    console = Console(arguments.quiet, arguments.strict);
    switch (arguments.action) {
      case frontend::Action::kHelp: print_to_stdout(help_text()); break;
      case frontend::Action::kVersion: console.print_line(version()); break;
      case frontend::Action::kListDevices: print_to_stdout(frontend::device_list()); break;
      case frontend::Action::kMerge: return perform<MergeCommand>(arguments, console, failure);
      case frontend::Action::kScore:
        return arguments.chunk || arguments.range ? perform<ChunkCommand>(arguments, console, failure)
                                                  : perform<ScoreCommand>(arguments, console, failure);
    }
    return kSuccess;
  } catch (const UsageError& error) {
    console.report_error(fmt::format("{}\n\n{}", error.what(), kUsage));
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    console.report_error("out of memory; fewer --threads need less");
  } catch (const std::exception& error) {
    console.report_error(error.what());
  }
  return failure;
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == std::string_view("parity"))
    return lockstep::parity::run_command(argc - 1, argv + 1);
  return lockstep::cli::run(argc, argv);
}

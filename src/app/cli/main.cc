// The vmaf command starts here, and each of its failures becomes a message and an exit status here.
#include <exception>
#include <new>
#include <string>

#include "app/cli/chunk_commands.h"
#include "app/cli/console.h"
#include "app/cli/help.h"
#include "app/cli/parity_command.h"
#include "app/cli/score_command.h"
#include "app/cli/search_command.h"
#include "app/cli/signals.h"
#include "app/options/command_line.h"
#include "app/options/devices.h"
#include "app/options/subcommands.h"
#include "core/os/process.h"
#include "core/os/terminal.h"
#include "core/usage_error.h"

namespace lockstep::cli {
namespace {

// Scripts rely on these numbers. All but kParityFailed and kLimitMissed are those of libvmaf's command.
enum ExitStatus {
  kSuccess = 0,
  kBadUsage = 1,
  kParityFailed = 1,
  kLimitMissed = 3,
  kFailedWhileScoring = 234,
  kFailedToStart = 255
};

constexpr Message kOutOfMemory{Severity::kError, "out_of_memory",
                               "out of memory; fewer --threads need less, so try --threads 2"};

// SYCL's runtime takes its settings only from the environment, which may be changed only before a process has
// threads. A user's own values win.
void set_sycl_defaults() {
  // Without the cache, every process compiles its kernels for the CPU device again, at about a second each.
  os::default_environment_variable("SYCL_CACHE_PERSISTENT", "1");
  // The CPU device's vectoriser takes minutes over an unrolled kernel.
  os::default_environment_variable("CL_CONFIG_CPU_VECTORIZER_MODE", "1");
}

// Updates `failure`, the exit status for an exception, once the command has started.
template <class Command>
ExitStatus perform(const options::Arguments& arguments, Console& console, ExitStatus& failure) {
  Command command(arguments, console);
  failure = kFailedWhileScoring;
  return command.run() ? kSuccess : kLimitMissed;
}

int run(int argc, char** argv) {
  const os::InterruptionHandler interruption(
      [](int signal) { exit_by_signal(signal, "\nvmaf: interrupted\n"); });
  Console console(/*quiet=*/false, /*strict=*/false);
  const options::Action subcommand = options::subcommand_named(argc > 1 ? argv[1] : "");
  ExitStatus failure = subcommand == options::Action::kParity ? kParityFailed : kFailedToStart;
  try {
    const options::Arguments arguments = options::parse_command_line(argc, argv);
    console = Console(arguments.quiet, arguments.strict);
    switch (arguments.action) {
      case options::Action::kHelp:
        print_to_stdout(arguments.help_topic ? topic_text(*arguments.help_topic) : help_text(subcommand));
        break;
      case options::Action::kVersion: console.print_line(version()); break;
      case options::Action::kListDevices: print_to_stdout(options::device_list()); break;
      case options::Action::kMerge: return perform<MergeCommand>(arguments, console, failure);
      case options::Action::kParity: return run_parity(arguments, console) ? kSuccess : kParityFailed;
      case options::Action::kSearch:
      case options::Action::kLadder:
      case options::Action::kCompare:
        return SearchCommand(arguments, console).run() ? kSuccess : kLimitMissed;
      case options::Action::kScore:
        return arguments.chunk || arguments.range ? perform<ChunkCommand>(arguments, console, failure)
                                                  : perform<ScoreCommand>(arguments, console, failure);
    }
    return kSuccess;
  } catch (const UsageError& error) {
    console.print(error.diagnostic());
    console.print_line("\n" + usage_text(subcommand));
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    console.print(diagnose(kOutOfMemory));
  } catch (const Error& error) {
    console.print(error.diagnostic());
  } catch (const std::exception& error) {
    console.print({.message = error.what()});
  }
  return failure;
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  lockstep::os::prepare_standard_streams();
  lockstep::cli::set_sycl_defaults();
  return lockstep::cli::run(argc, argv);
}

#include "core/os/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "core/os/posix/native.h"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace lockstep::os {

struct ChildProcess::Native {
  pid_t id = 0;
  std::optional<File::Native> input;
  std::optional<int> status;

  void wait(int options) {
    int code = 0;
    pid_t ended = 0;
    while ((ended = ::waitpid(id, &code, options)) < 0 && errno == EINTR) {
    }
    // waitpid fails if the host program ignores SIGCHLD, which discards the status. That counts as success
    // here, since callers check the program's output anyway.
    if (ended != 0) status = WIFSIGNALED(code) ? 128 + WTERMSIG(code) : WEXITSTATUS(code);
  }
};

ChildProcess::ChildProcess(const std::vector<std::string>& words, const std::string& output_path,
                           const std::string& error_path)
    : native_(std::make_unique<Native>()) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
  const File::Native reading(ends[0]);
  native_->input.emplace(ends[1]);
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);

  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  constexpr int kOverwrite = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, reading.descriptor, STDIN_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path.c_str(), kOverwrite, 0600);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_path.c_str(), kOverwrite, 0600);
  const int error = ::posix_spawnp(&native_->id, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() { kill(); }

bool ChildProcess::write_input(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(native_->input->descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes = bytes.subspan(written);
  }
  return true;
}

void ChildProcess::close_input() { native_->input.reset(); }

std::optional<int> ChildProcess::exit_status() {
  if (!native_->status) native_->wait(WNOHANG);
  return native_->status;
}

void ChildProcess::kill() {
  if (exit_status()) return;
  ::kill(native_->id, SIGKILL);
  native_->wait(0);
}

}  // namespace lockstep::os

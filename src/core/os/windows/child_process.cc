#include "core/os/child_process.h"

#include <algorithm>

#include "core/os/windows/native.h"

namespace lockstep::os {
namespace {

[[noreturn]] void throw_last_error() {
  throw std::system_error(errno_of(::GetLastError()), std::generic_category());
}

// Windows gives a program one command line, which its C library splits into words. Backslashes are special
// only before a quote.
std::string quoted_for_c_library(const std::string& word) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

HANDLE inherited(const Handle& handle) {
  if (!handle || ::SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) == 0)
    throw_last_error();
  return handle.get();
}

}  // namespace

struct ChildProcess::Native {
  Handle process;
  Handle input;
};

ChildProcess::ChildProcess(const std::vector<std::string>& words, const std::string& output_path,
                           const std::string& error_path)
    : native_(std::make_unique<Native>()) {
  constexpr DWORD kPipeBytes = 1 << 20;
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (::CreatePipe(&read_end, &write_end, nullptr, kPipeBytes) == 0) throw_last_error();
  const Handle reading(read_end);
  native_->input.reset(write_end);
  const Handle output = open_handle(output_path, GENERIC_WRITE, CREATE_ALWAYS);
  const Handle errors = open_handle(error_path, GENERIC_WRITE, CREATE_ALWAYS);

  std::wstring line;
  for (const std::string& word : words) line += to_utf16(quoted_for_c_library(word)) + L' ';
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = inherited(reading),
                       .hStdOutput = inherited(output),
                       .hStdError = inherited(errors)};
  PROCESS_INFORMATION started{};
  if (::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                       &started) == 0)
    throw_last_error();
  ::CloseHandle(started.hThread);
  native_->process.reset(started.hProcess);
}

ChildProcess::~ChildProcess() { kill(); }

bool ChildProcess::write_input(std::span<const std::byte> bytes) {
  constexpr size_t kMostAtOnce = size_t{1} << 20;
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
    const auto count = static_cast<DWORD>(std::min(bytes.size(), kMostAtOnce));
    if (::WriteFile(native_->input.get(), bytes.data(), count, &written, nullptr) == 0) return false;
  }
  return true;
}

void ChildProcess::close_input() { native_->input.reset(); }

std::optional<int> ChildProcess::exit_status() {
  if (::WaitForSingleObject(native_->process.get(), 0) == WAIT_TIMEOUT) return std::nullopt;
  DWORD status = 1;
  ::GetExitCodeProcess(native_->process.get(), &status);
  return static_cast<int>(status);
}

void ChildProcess::kill() {
  ::TerminateProcess(native_->process.get(), 1);
  ::WaitForSingleObject(native_->process.get(), INFINITE);
}

}  // namespace lockstep::os

// What this process has been given: its environment, cores and memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace lockstep::os {

// Returns an empty string if the variable is not set.
std::string environment_variable(const char* name);

// Sets the variable unless it is already set. Call this only before the process has threads.
void default_environment_variable(const char* name, const char* value);

// Returns the path of the running program, without links, or an empty path if the system does not say.
std::filesystem::path program_path();

// Returns how many cores the process may run on, if the system says.
std::optional<unsigned> allowed_cores();

// Makes the calling thread give way to all others, and on Linux the threads that it starts too. Where the
// system has one priority for a whole process, it does nothing.
void give_way_to_other_threads();

// Tells the allocator to keep large blocks that are freed, for a process that soon ends. Otherwise glibc
// gives them back, and each new one is paid for again in page faults. Other allocators are left as they are.
void keep_freed_memory();

// This function does not exist on Windows.
size_t page_bytes();

// Returns the limit on the process's memory, if there is one and it leaves no room for `bytes` more.
std::optional<uint64_t> memory_limit_without_room_for(size_t bytes);

}  // namespace lockstep::os

// What this process has been given: its environment, cores and memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace lockstep::os {

// Empty if it is not set.
std::string environment_variable(const char* name);

// Sets it unless it is set. Call it only before the process has threads.
void default_environment_variable(const char* name, const char* value);

// The running program's own file, without links. Empty if the system does not say.
std::filesystem::path program_path();

// Those that the process may run on, if the system says.
std::optional<unsigned> allowed_cores();

// Makes the calling thread give way to all others, and on Linux the threads that it starts too. Where the
// system has one priority for a whole process, it does nothing.
void give_way_to_other_threads();

// The size of a page of memory. Windows lacks it.
size_t page_bytes();

// The limit on the process's memory, if it has one that leaves no room for that many bytes.
std::optional<uint64_t> memory_limit_without_room_for(size_t bytes);

}  // namespace lockstep::os

// The standard streams, and the terminal that may be behind them.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>
#include <string_view>

namespace lockstep::os {

// Call this when a program starts. The streams then carry bytes unchanged, and a terminal shows them as
// UTF-8. A closed pipe or a limit on file sizes fails the write, with its reason, and does not end the
// process.
void prepare_standard_streams();

// Writes the text in one piece, so that a terminal never gets a part of a character. A closed or full
// standard error must not stop a run, so failures are ignored.
void print_to_standard_error(std::string_view text);

bool is_terminal(std::FILE* stream);
bool shows_colours(std::FILE* stream);
std::optional<size_t> terminal_columns(std::FILE* stream);

}  // namespace lockstep::os

// Command lines as people type them. No shell ever runs these.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::search {

// Blanks part the words, and either kind of quote keeps them together. Backslashes stay, since FFmpeg's
// filters and the paths of Windows need them. Throws a UsageError if a quote is not closed.
std::vector<std::string> split_words(std::string_view line);

// With the quotes that this system's shell needs.
std::string join_words(std::span<const std::string> words);

}  // namespace lockstep::search

// Splits and joins command lines as people type them. No shell ever runs them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::search {

// Blanks separate the words, and either kind of quote keeps a word together. Backslashes are kept, since
// FFmpeg's filters and Windows paths need them. Throws a UsageError if a quote is not closed.
std::vector<std::string> split_words(std::string_view line);

// Joins the words, with the quotes that this system's shell needs.
std::string join_words(std::span<const std::string> words);

}  // namespace lockstep::search

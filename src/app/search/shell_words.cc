#include "app/search/shell_words.h"

#include <algorithm>
#include <cctype>

#include "core/usage_error.h"

namespace lockstep::search {
namespace {

bool is_plain(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("_-+=:,./").find(static_cast<char>(letter)) != std::string_view::npos;
}

std::string quoted_for_shell(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
#ifdef _WIN32
  constexpr char kQuote = '"';
  constexpr std::string_view kEscaped = R"("")";
#else
  constexpr char kQuote = '\'';
  constexpr std::string_view kEscaped = R"('\'')";
#endif
  std::string text(1, kQuote);
  for (const char letter : word) text += letter == kQuote ? kEscaped : std::string_view(&letter, 1);
  return text + kQuote;
}

}  // namespace

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  char quote = 0;
  bool within_word = false;
  for (const char letter : line) {
    const bool parts = quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (!parts && !within_word) words.emplace_back();
    within_word = !parts;
    if (parts) continue;
    if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) fail_usage("the quote {} is not closed", quote);
  return words;
}

std::string join_words(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted_for_shell(word);
  return line;
}

}  // namespace lockstep::search

// The regular expression of --group, which finds the name of an encode's group in a path.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace lockstep::search {

// PCRE2 matches it, since std::regex puts no bound on the time or the stack that a user's pattern takes.
class GroupPattern {
 public:
  // Throws a UsageError if the text is not a regular expression.
  explicit GroupPattern(std::string text);
  ~GroupPattern();
  GroupPattern(const GroupPattern&) = delete;
  GroupPattern& operator=(const GroupPattern&) = delete;

  // Returns the first parenthesis that took part in the match, or else the whole match. Throws a UsageError
  // if matching takes too many steps.
  std::optional<std::string> find_in(const std::string& path) const;

 private:
  struct Compiled;

  std::string text_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace lockstep::search

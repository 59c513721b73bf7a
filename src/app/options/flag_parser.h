// Reads words by a table of flags. A word that it does not understand is a UsageError.
#pragma once

#include <getopt.h>

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "app/options/flags.h"

namespace lockstep::options {

class FlagParser {
 public:
  explicit FlagParser(std::vector<Flag> flags);

  // Stops after a flag that changes the action, such as --help. One thread at a time may call it, since
  // getopt keeps state.
  void parse(std::vector<std::string> words, Arguments& arguments) const;

 private:
  int code_of(const Flag& flag) const;
  const Flag* find(int code) const;
  void add_long_name(std::string_view name, const Flag& flag);
  void add_abbreviations(const Flag& flag);
  std::string_view nearest_flag(std::string_view name) const;
  bool looks_like_flag(std::string_view word) const;
  void check_dashes(std::string_view word) const;
  [[noreturn]] void refuse_unknown(std::string_view word) const;
  void take_operand(const char* word, const Flag* previous, Arguments& arguments) const;

  std::vector<Flag> flags_;
  std::deque<std::string> long_names_;
  std::vector<option> long_options_;
  // The leading "-" makes getopt keep the words in order, and ":" keeps it from printing errors. "c:" is here
  // because libvmaf takes -c with a value, and ignores it.
  std::string letters_ = "-:c:";
};

}  // namespace lockstep::options

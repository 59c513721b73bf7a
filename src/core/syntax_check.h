// Checking JSON or CBOR before it is parsed.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string_view>

#include "core/fail.h"

namespace lockstep {

// A first pass that builds nothing, so that deep nesting is refused before it takes memory or stack.
class SyntaxCheck final : public nlohmann::json_sax<nlohmann::json> {
 public:
  static constexpr int kMaxNesting = 64;

  explicit SyntaxCheck(std::string_view language) : language_(language) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(size_t /*size*/) override { return nest(1); }
  bool end_object() override { return nest(-1); }
  bool start_array(size_t /*size*/) override { return nest(1); }
  bool end_array() override { return nest(-1); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    fail("not valid {}: {}", language_,
         cause.substr(0, std::min<size_t>(cause.find("; last read"), kMaxCauseLength)));
  }

 private:
  static constexpr size_t kMaxCauseLength = 200;

  bool nest(int change) {
    depth_ += change;
    if (depth_ > kMaxNesting) fail("it is nested deeper than the limit of {} levels", kMaxNesting);
    return true;
  }

  std::string_view language_;
  int depth_ = 0;
};

}  // namespace lockstep

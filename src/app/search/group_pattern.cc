#include "app/search/group_pattern.h"

#include <pcre2.h>

#include <array>
#include <new>
#include <span>
#include <utility>

#include "core/usage_error.h"

namespace lockstep::search {
namespace {

std::string pcre2_message(int code) {
  // PCRE2's manual calls 120 bytes ample for any message.
  constexpr size_t kLongest = 120;
  std::array<PCRE2_UCHAR, kLongest> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

}  // namespace

struct GroupPattern::Compiled {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> limits{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

GroupPattern::GroupPattern(std::string text)
    : text_(std::move(text)), compiled_(std::make_unique<Compiled>()) {
  // Paths are matched letter by letter, so that a group's name never ends within one. A summary's own path
  // need not be UTF-8.
  constexpr uint32_t kOptions = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  compiled_->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text_.data()), text_.size(), kOptions,
                                      &error, &error_offset, nullptr));
  if (!compiled_->code) {
    fail_usage(
        "--group must be codec, folder, a batch's column or a regular expression such as 'x26[45]', and "
        "\"{}\" is none ({})",
        text_, pcre2_message(error));
  }
  if (!compiled_->limits) throw std::bad_alloc();
  // A sound pattern stays far below these, and a runaway one reaches them within a fraction of a second.
  constexpr uint32_t kMostSteps = 1'000'000;
  constexpr uint32_t kMostKibibytes = 64 << 10;
  pcre2_set_match_limit(compiled_->limits.get(), kMostSteps);
  pcre2_set_heap_limit(compiled_->limits.get(), kMostKibibytes);
}

GroupPattern::~GroupPattern() = default;

std::optional<std::string> GroupPattern::find_in(const std::string& path) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(compiled_->code.get(), nullptr), pcre2_match_data_free);
  if (!match) throw std::bad_alloc();
  const int parts = pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(path.data()), path.size(),
                                /*startoffset=*/0, /*options=*/0, match.get(), compiled_->limits.get());
  if (parts == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (parts < 0) {
    fail_usage(
        "--group: \"{}\" has too many ways to match \"{}\" ({}); remove any repetition within a repetition, "
        "as in (\\w+_?)+",
        text_, path, pcre2_message(parts));
  }
  // Each part has a start and an end here. The whole match comes first, and then the parentheses.
  const std::span<const PCRE2_SIZE> bounds(pcre2_get_ovector_pointer(match.get()), size_t{2} * parts);
  const auto text_at = [&](size_t i) { return path.substr(bounds[i], bounds[i + 1] - bounds[i]); };
  for (size_t i = 2; i < bounds.size(); i += 2) {
    if (bounds[i] != PCRE2_UNSET) return text_at(i);
  }
  return text_at(0);
}

}  // namespace lockstep::search

#include "app/chunk/range.h"

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/trimmed.h"

namespace lockstep::chunk {

Range Range::parse(std::string_view text) {
  const auto refuse = [&] { fail("must be FIRST:END in frames, such as 0:1000 or 1000:, not \"{}\"", text); };
  const auto number = [&](std::string_view digits) -> std::optional<uint32_t> {
    if (digits.empty()) return std::nullopt;
    const std::optional<uint32_t> value = parse_exactly<uint32_t>(digits);
    if (!value) refuse();
    return value;
  };
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) refuse();
  const Range range{number(trimmed(text.substr(0, colon))).value_or(0),
                    number(trimmed(text.substr(colon + 1)))};
  range.check();
  return range;
}

void Range::check() const {
  if (end && *end <= first) fail("the range {}:{} has no frame, since its end is not included", first, *end);
}

}  // namespace lockstep::chunk

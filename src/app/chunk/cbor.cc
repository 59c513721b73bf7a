// The syntax is that of RFC 8949, section 3.
#include "app/chunk/cbor.h"

#include "core/syntax_check.h"

namespace lockstep::chunk {
namespace {

// The library reads the pieces of a string of indefinite length by recursion, out of a SyntaxCheck's sight,
// so a run of them would overflow the stack. It never writes such lengths.
void refuse_indefinite_lengths(std::string_view bytes) {
  constexpr int kArgumentBits = 5;
  constexpr int kByteString = 2;
  constexpr int kTextString = 3;
  constexpr uint64_t kOneByteFollows = 24;
  constexpr uint64_t kEightBytesFollow = 27;
  const auto take = [&](uint64_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  while (!bytes.empty()) {
    const auto head = static_cast<uint8_t>(take(1).front());
    const int type = head >> kArgumentBits;
    uint64_t argument = head % (1 << kArgumentBits);
    if (argument > kEightBytesFollow) fail("not valid CBOR: an item does not state its length");
    if (argument >= kOneByteFollows) {
      const std::string_view digits = take(uint64_t{1} << (argument - kOneByteFollows));
      argument = 0;
      for (const char byte : digits) argument = argument << 8 | static_cast<uint8_t>(byte);
    }
    if (type == kByteString || type == kTextString) take(argument);
  }
}

}  // namespace

nlohmann::json parse_cbor(std::string_view bytes) {
  refuse_indefinite_lengths(bytes);
  SyntaxCheck check("CBOR");
  nlohmann::json::sax_parse(bytes, &check, nlohmann::json::input_format_t::cbor);
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace lockstep::chunk

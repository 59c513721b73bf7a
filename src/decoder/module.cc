// The module's one entry.
#include <cstring>

#include "decoder/converter.h"
#include "decoder/decoded_source.h"

namespace lockstep::decoder {
namespace {

class Module final : public input::Decoding {
 public:
  std::unique_ptr<input::Source> decode(input::Parts parts,
                                        const input::DecoderSettings& settings) const override {
    return open_decoded(std::move(parts), settings);
  }

  std::unique_ptr<input::Source> convert(std::unique_ptr<input::Source> source, const input::Recipe& recipe,
                                         unsigned threads) const override {
    return decoder::convert(std::move(source), recipe, threads);
  }
};

}  // namespace
}  // namespace lockstep::decoder

extern "C" [[gnu::visibility("default")]] const lockstep::input::Decoding* lockstep_decoding(
    const char* interface) {
  static const lockstep::decoder::Module module;
  return std::strcmp(interface, LOCKSTEP_DECODING_INTERFACE) == 0 ? &module : nullptr;
}

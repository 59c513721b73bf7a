// The module's one entry.
#include "decoder/complaints.h"
#include "decoder/converter.h"
#include "decoder/decoded_source.h"

namespace lockstep::decoder {
namespace {

class Module final : public input::Decoding {
 public:
  Module() { capture_log(); }

  std::unique_ptr<input::Source> decode(std::unique_ptr<input::ByteSource> bytes,
                                        const input::DecoderSettings& settings) const override {
    return open_decoded(std::move(bytes), settings);
  }

  std::unique_ptr<input::Source> convert(std::unique_ptr<input::Source> source, const input::Recipe& recipe,
                                         unsigned threads) const override {
    return decoder::convert(std::move(source), recipe, threads);
  }
};

}  // namespace
}  // namespace lockstep::decoder

extern "C" [[gnu::visibility("default")]] const lockstep::input::Decoding* lockstep_decoding_1() {
  static const lockstep::decoder::Module module;
  return &module;
}

// Checks compressed packets and transport streams, as the decoding module does before FFmpeg gets them.
#include "fuzz/fuzzer.h"
#include "fuzz/scratch.h"
#include "video/ffmpeg/bitstream.h"
#include "video/ffmpeg/transport_check.h"

namespace lockstep::fuzz {
namespace {

// The first part is the extradata, and each further one is a packet. Each is copied without FFmpeg's usual
// padding, which would hide a read past its end.
void try_packets(AVCodecID codec, std::string_view bytes) {
  const auto take_copy = [&] {
    const std::string_view part = take_part(bytes, kNextPart);
    return std::vector<uint8_t>(part.begin(), part.end());
  };
  std::vector<uint8_t> extradata = take_copy();
  AVCodecParameters parameters{};
  parameters.codec_id = codec;
  parameters.extradata = extradata.data();
  parameters.extradata_size = static_cast<int>(extradata.size());
  ffmpeg::Bitstream stream(parameters);
  while (!bytes.empty()) {
    std::vector<uint8_t> data = take_copy();
    const ffmpeg::OwnedPacket packet(ffmpeg::allocated(av_packet_alloc()));
    packet->data = data.data();
    packet->size = static_cast<int>(data.size());
    packet->flags = AV_PKT_FLAG_KEY;
    stream.find_hole(*packet);
    stream.is_exact_entry(*packet);
    stream.parameter_sets(*packet);
    stream.announces_film_grain(*packet);
    stream.mute_malformed_sei(*packet);
  }
}

// It has no bytes, and only says where a playlist's segments start.
class EvenSegments final : public video::ByteSource {
 public:
  explicit EvenSegments(uint64_t length) : ByteSource("playlist"), length_(length) {}

  std::string_view peek(size_t /*count*/) override { return {}; }
  uint64_t skip(uint64_t /*count*/) override { return 0; }
  std::optional<Segment> segment_at(uint64_t position) const override {
    return Segment{"segment", position - position % length_};
  }

 private:
  size_t read_some(std::span<const os::Piece> /*pieces*/) override { return 0; }

  uint64_t length_;
};

// The first byte gives the length of a read, and the second that of a segment, or 0 for a plain file.
void try_transport_stream(std::string_view bytes) {
  constexpr size_t kBytesPerUnit = 4;
  const size_t read_length = 1 + take_byte(bytes) * kBytesPerUnit;
  const size_t segment_length = take_byte(bytes) * kBytesPerUnit;
  const EvenSegments segments(segment_length);
  ffmpeg::TransportCheck check(segment_length > 0 ? &segments : nullptr);
  const std::vector<uint8_t> all(bytes.begin(), bytes.end());
  for (size_t at = 0; at < all.size(); at += read_length) {
    // Reads overlap, as they do after FFmpeg has gone back.
    check.add(at, std::span(all).subspan(at, std::min(read_length + 1, all.size() - at)));
    check.take(/*pid=*/0, at);
  }
  check.finish(all.size());
  check.take(/*pid=*/0, UINT64_MAX);
}

}  // namespace

void try_input(std::string_view bytes) {
  switch (take_byte(bytes)) {
    case '4': return try_packets(AV_CODEC_ID_H264, bytes);
    case '5': return try_packets(AV_CODEC_ID_HEVC, bytes);
    case '1': return try_packets(AV_CODEC_ID_AV1, bytes);
    case 't': return try_transport_stream(bytes);
    default: return;
  }
}

}  // namespace lockstep::fuzz

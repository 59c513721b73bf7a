// The syntax is that of ITU-T H.264 and H.265, sections 7.3 and 7.4 and annex B, and of AV1's section 5.
#include "video/ffmpeg/bitstream.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace lockstep::ffmpeg {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr int kH264Slice = 1;
constexpr int kH264IdrSlice = 5;
constexpr int kH264Sei = 6;
constexpr int kH264FirstParameterSet = 7;
constexpr int kH264LastParameterSet = 8;
constexpr int kHevcFirstIrap = 16;
constexpr int kHevcLastIrap = 23;
constexpr int kHevcFirstParameterSet = 32;
constexpr int kHevcLastParameterSet = 34;
constexpr int kHevcFiller = 38;
constexpr int kHevcPrefixSei = 39;
constexpr int kHevcSuffixSei = 40;

// Returns the index of the first two consecutive zeros from `from` on, or the size if there are none.
size_t find_two_zeros(Bytes bytes, size_t from) {
  // Coded data has few zeros, and memchr is ten times as fast as memmem.
  for (; from + 1 < bytes.size(); from += 2) {
    const void* zero = std::memchr(&bytes[from], 0, bytes.size() - 1 - from);
    if (zero == nullptr) break;
    from = static_cast<const uint8_t*>(zero) - bytes.data();
    if (bytes[from + 1] == 0) return from;
  }
  return bytes.size();
}

Bytes without_trailing_zeros(Bytes bytes) {
  while (!bytes.empty() && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
  return bytes;
}

// Within a NAL unit, two zeros are always followed by 4 or more, or by the escape byte 3 and then 3 or less.
bool has_forbidden_bytes(Bytes unit) {
  for (size_t at = find_two_zeros(unit, 0); at + 2 < unit.size(); at = find_two_zeros(unit, at + 3)) {
    if (unit[at + 2] < 3 || (unit[at + 2] == 3 && at + 3 < unit.size() && unit[at + 3] > 3)) return true;
  }
  return false;
}

std::vector<uint8_t> unescaped(Bytes bytes) {
  std::vector<uint8_t> plain;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (at < 2 || bytes[at] != 3 || bytes[at - 1] != 0 || bytes[at - 2] != 0) plain.push_back(bytes[at]);
  }
  return plain;
}

// Reads the first fields of a NAL unit. Any bits beyond its end are read as 0.
class BitReader {
 public:
  explicit BitReader(Bytes escaped)
      : bytes_(unescaped(escaped.first(std::min(escaped.size(), kMostBytes)))) {}

  uint64_t bits(int count) {
    uint64_t value = 0;
    for (; count > 0; --count, ++place_)
      value = value << 1 | (place_ / 8 < bytes_.size() ? bytes_[place_ / 8] >> (7 - place_ % 8) & 1 : 0);
    return value;
  }
  void skip(size_t count) { place_ += count; }

  uint64_t exp_golomb() {
    int zeros = 0;
    while (zeros < 32 && bits(1) == 0) ++zeros;
    return (uint64_t{1} << zeros | bits(zeros)) - 1;
  }

 private:
  static constexpr size_t kMostBytes = 160;
  std::vector<uint8_t> bytes_;
  size_t place_ = 0;
};

// A slice header starts with its first macroblock, and its type.
bool is_intra_slice(Bytes unit) {
  constexpr int kIntra = 2;
  BitReader header(unit.subspan(1));
  header.exp_golomb();
  return header.exp_golomb() % 5 == kIntra;
}

// Reads the id of an HEVC sequence parameter set, which follows the profiles and levels of its temporal
// layers.
uint64_t hevc_sequence_id(BitReader& fields) {
  constexpr size_t kProfileBits = 88;
  constexpr size_t kLevelBits = 8;
  fields.skip(4);
  const uint64_t lower_layers = fields.bits(3);
  fields.skip(1 + kProfileBits + kLevelBits);
  size_t of_layers = 0;
  for (uint64_t layer = 0; layer < lower_layers; ++layer) {
    of_layers += fields.bits(1) * kProfileBits;
    of_layers += fields.bits(1) * kLevelBits;
  }
  fields.skip((lower_layers > 0 ? 2 * (8 - lower_layers) : 0) + of_layers);
  return fields.exp_golomb();
}

struct SeiMessage {
  size_t type;
  Bytes payload;
};

// `bytes` are the unescaped bytes after the unit's header. Returns null if a message extends beyond them.
std::optional<std::vector<SeiMessage>> sei_messages(Bytes bytes) {
  const auto read_number = [&] {
    size_t number = 0;
    for (uint8_t byte = 0xff; byte == 0xff && !bytes.empty(); bytes = bytes.subspan(1))
      number += byte = bytes[0];
    return number;
  };
  std::vector<SeiMessage> messages;
  // The last byte holds only the stop bit.
  while (without_trailing_zeros(bytes).size() > 1) {
    const size_t type = read_number();
    const size_t size = read_number();
    if (size > bytes.size()) return std::nullopt;
    messages.push_back({type, bytes.first(size)});
    bytes = bytes.subspan(size);
  }
  return messages;
}

// True if an H.264 SEI unit has a recovery point whose count of frames is 0, which Exp-Golomb writes as one
// set bit.
bool recovers_at_once(Bytes unit) {
  constexpr size_t kRecoveryPoint = 6;
  const std::vector<uint8_t> bytes = unescaped(unit.subspan(1));
  const auto messages = sei_messages(bytes);
  return messages && std::ranges::any_of(*messages, [](const SeiMessage& message) {
           return message.type == kRecoveryPoint && !message.payload.empty() &&
                  (message.payload[0] & 0x80) != 0;
         });
}

// User data must start with a country's and a provider's code, or with a UUID.
bool is_malformed_hevc_sei(Bytes unit) {
  constexpr size_t kRegisteredData = 4;
  constexpr size_t kUnregisteredData = 5;
  constexpr size_t kCodeBytes = 3;
  constexpr size_t kUuidBytes = 16;
  const std::vector<uint8_t> bytes = unescaped(unit.subspan(std::min<size_t>(2, unit.size())));
  const auto messages = sei_messages(bytes);
  return !messages || std::ranges::any_of(*messages, [](const SeiMessage& message) {
    return (message.type == kRegisteredData && message.payload.size() < kCodeBytes) ||
           (message.type == kUnregisteredData && message.payload.size() < kUuidBytes);
  });
}

// film_grain_params_present is the last field of a sequence header, so it is the bit before the stop bit.
bool has_film_grain_header(Bytes obus) {
  constexpr int kSequenceHeader = 1;
  while (!obus.empty()) {
    const int type = obus[0] >> 3 & 0x0f;
    const bool has_extension = (obus[0] & 4) != 0;
    const bool has_size = (obus[0] & 2) != 0;
    size_t at = has_extension ? 2 : 1;
    uint64_t size = has_size ? 0 : obus.size();
    for (int shift = 0; has_size && at < obus.size() && shift < 56; shift += 7) {
      size |= static_cast<uint64_t>(obus[at] & 0x7f) << shift;
      if ((obus[at++] & 0x80) == 0) break;
    }
    obus = obus.subspan(std::min(at, obus.size()));
    size = std::min<uint64_t>(size, obus.size());
    if (const Bytes fields = without_trailing_zeros(obus.first(size));
        type == kSequenceHeader && fields.size() >= 2) {
      const unsigned last_bits = fields[fields.size() - 2] << 8 | fields.back();
      return (last_bits >> (std::countr_zero(last_bits) + 1) & 1) != 0;
    }
    obus = obus.subspan(size);
  }
  return false;
}

}  // namespace

Bitstream::Bitstream(const AVCodecParameters& parameters) : codec_(parameters.codec_id) {
  configure({parameters.extradata, static_cast<size_t>(parameters.extradata_size)});
}

// The configuration records of ISO/IEC 14496-15 give the size of the length prefix. Any other extradata
// implies start codes.
void Bitstream::configure(Bytes extradata) {
  constexpr size_t kAv1RecordBytes = 4;
  constexpr size_t kH264LengthSizeField = 4;
  constexpr size_t kHevcLengthSizeField = 21;
  const size_t field = codec_ == AV_CODEC_ID_H264 ? kH264LengthSizeField : kHevcLengthSizeField;
  const bool is_record =
      extradata.size() > field && (extradata[0] != 0 || extradata[1] != 0 || extradata[2] > 1);
  length_bytes_ = is_record ? (extradata[field] & 3) + 1 : 0;
  if (codec_ == AV_CODEC_ID_AV1 && extradata.size() > kAv1RecordBytes)
    film_grain_in_extradata_ =
        has_film_grain_header(extradata.subspan((extradata[0] & 0x80) != 0 ? kAv1RecordBytes : 0));
}

bool Bitstream::split(const AVPacket& packet, std::vector<Bytes>& units) const {
  const Bytes all(packet.data, packet.size);
  if (length_bytes_ > 0) {
    Bytes rest = all;
    while (rest.size() > length_bytes_) {
      size_t length = 0;
      for (const uint8_t byte : rest.first(length_bytes_)) length = length << 8 | byte;
      if (length == 0 || length > rest.size() - length_bytes_) break;
      units.push_back(rest.subspan(length_bytes_, length));
      rest = rest.subspan(length_bytes_ + length);
    }
    // Some muxers store packets with start codes whatever their record says, and decoders take those.
    constexpr std::array<uint8_t, 4> kStartCode{0, 0, 0, 1};
    if (rest.empty() || all.size() < kStartCode.size() ||
        !std::ranges::equal(all.first(kStartCode.size()), kStartCode))
      return rest.empty();
    units.clear();
  }
  // Zeros may stand between a unit and the next start code.
  std::optional<size_t> start;
  for (size_t at = find_two_zeros(all, 0); at + 2 < all.size(); at = find_two_zeros(all, at + 1)) {
    if (all[at + 2] != 1) continue;
    if (start) units.push_back(without_trailing_zeros(all.subspan(*start, at - *start)));
    start = at + 3;
  }
  if (start) units.push_back(without_trailing_zeros(all.subspan(*start)));
  std::erase_if(units, [](Bytes unit) { return unit.empty(); });
  return true;
}

int Bitstream::type_of(Bytes unit) const {
  return codec_ == AV_CODEC_ID_H264 ? unit[0] & 0x1f : unit[0] >> 1 & 0x3f;
}

bool Bitstream::is_parameter_set(Bytes unit) const {
  const int type = type_of(unit);
  return codec_ == AV_CODEC_ID_H264 ? type >= kH264FirstParameterSet && type <= kH264LastParameterSet
                                    : type >= kHevcFirstParameterSet && type <= kHevcLastParameterSet;
}

uint64_t Bitstream::id_of(Bytes parameter_set) const {
  constexpr size_t kH264ProfileAndLevelBits = 24;
  const int type = type_of(parameter_set);
  BitReader fields(parameter_set);
  fields.skip(codec_ == AV_CODEC_ID_H264 ? 8 : 16);
  if (codec_ == AV_CODEC_ID_H264 && type == kH264FirstParameterSet) fields.skip(kH264ProfileAndLevelBits);
  if (codec_ == AV_CODEC_ID_H264 || type == kHevcLastParameterSet) return fields.exp_golomb();
  return type == kHevcFirstParameterSet ? fields.bits(4) : hevc_sequence_id(fields);
}

std::vector<Bitstream::ParameterSet> Bitstream::parameter_sets(const AVPacket& packet) const {
  std::vector<ParameterSet> sets;
  std::vector<Bytes> units;
  if ((codec_ != AV_CODEC_ID_H264 && codec_ != AV_CODEC_ID_HEVC) || !split(packet, units)) return sets;
  for (const Bytes unit : units) {
    if (!is_parameter_set(unit)) continue;
    const bool is_h264_sequence = codec_ == AV_CODEC_ID_H264 && type_of(unit) == kH264FirstParameterSet;
    std::vector<uint8_t>& bytes =
        sets.emplace_back(ParameterSet{{type_of(unit), id_of(unit)}, {}, is_h264_sequence}).bytes;
    if (length_bytes_ == 0) bytes = {0, 0, 0, 1};
    for (size_t left = length_bytes_; left > 0; --left)
      bytes.push_back(static_cast<uint8_t>(unit.size() >> 8 * (left - 1)));
    bytes.insert(bytes.end(), unit.begin(), unit.end());
  }
  return sets;
}

// True if a slice ends in zeros that stand for lost data. No slice may end in a zero, but many phones pad
// every slice, so a stream that does so from its start is tolerated.
bool Bitstream::ends_in_hole(Bytes slice) {
  constexpr uint64_t kSlicesThatTell = 24;
  constexpr size_t kMostAlignment = 64;
  const size_t zeros = slice.size() - without_trailing_zeros(slice).size();
  ++slices_;
  pads_slices_ |= zeros > 0 && (slices_ == 1 || (slices_ <= kSlicesThatTell && zeros < kMostAlignment));
  return zeros > 0 && !pads_slices_;
}

// Only slices and parameter sets are checked for forbidden bytes, since devices write their own data into
// other units without escaping it.
std::string_view Bitstream::find_hole(const AVPacket& packet) {
  if (codec_ != AV_CODEC_ID_H264 && codec_ != AV_CODEC_ID_HEVC) return {};
  std::vector<Bytes> units;
  if (!split(packet, units)) return "the lengths of its NAL units do not add up to its packet";
  const bool h264 = codec_ == AV_CODEC_ID_H264;
  for (const Bytes unit : units) {
    if ((unit[0] & 0x80) != 0) return "a NAL unit has its forbidden bit set";
    if (unit.size() > 2 && unit[0] == 0 && unit[1] == 0 && unit[2] == 0)
      return "a NAL unit starts with zeros";
    const int type = type_of(unit);
    const bool slice = h264 ? type >= kH264Slice && type <= kH264IdrSlice : type < kHevcFirstParameterSet;
    if ((slice && ends_in_hole(unit)) ||
        ((slice || is_parameter_set(unit)) && has_forbidden_bytes(without_trailing_zeros(unit))))
      return "its coded picture has a hole of zeros";
  }
  return {};
}

void Bitstream::mute_malformed_sei(AVPacket& packet) const {
  std::vector<Bytes> units;
  if (codec_ != AV_CODEC_ID_HEVC || !split(packet, units)) return;
  std::vector<ptrdiff_t> places;
  for (const Bytes unit : units) {
    const int type = type_of(unit);
    if ((type == kHevcPrefixSei || type == kHevcSuffixSei) && is_malformed_hevc_sei(unit))
      places.push_back(unit.data() - packet.data);
  }
  if (!places.empty() && av_packet_make_writable(&packet) < 0) throw std::bad_alloc();
  for (const ptrdiff_t place : places) packet.data[place] = kHevcFiller << 1;
}

bool Bitstream::is_exact_entry(const AVPacket& packet) const {
  // VVC has gradual refresh too, and its units are not parsed here, so none of its key frames is trusted.
  if ((packet.flags & AV_PKT_FLAG_KEY) == 0 || codec_ == AV_CODEC_ID_VVC) return false;
  if (codec_ != AV_CODEC_ID_H264 && codec_ != AV_CODEC_ID_HEVC) return true;
  std::vector<Bytes> units;
  if (!split(packet, units)) return false;
  bool recovers = false;
  bool all_intra = true;
  for (const Bytes unit : units) {
    const int type = type_of(unit);
    if (codec_ == AV_CODEC_ID_HEVC) {
      if (type >= kHevcFirstIrap && type <= kHevcLastIrap) return true;
      continue;
    }
    if (type == kH264IdrSlice) return true;
    if (type == kH264Sei) recovers |= recovers_at_once(unit);
    if (type == kH264Slice) all_intra &= is_intra_slice(unit);
  }
  return recovers && all_intra;
}

bool Bitstream::announces_film_grain(const AVPacket& packet) const {
  return codec_ == AV_CODEC_ID_AV1 &&
         (film_grain_in_extradata_ || has_film_grain_header(Bytes(packet.data, packet.size)));
}

}  // namespace lockstep::ffmpeg

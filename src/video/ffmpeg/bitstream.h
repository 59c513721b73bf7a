// Parses a packet's own bytes, for facts that must not depend on which decoder gets them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {

class Bitstream {
 public:
  explicit Bitstream(const AVCodecParameters& parameters);

  // Call this when a packet brings new extradata.
  void configure(std::span<const uint8_t> extradata);

  // Returns how an H.264 or HEVC packet breaks the rules for NAL units, or nothing if it keeps them. This
  // catches runs of zeros that replace lost data, but not other wrong bytes. Call it for each packet in turn.
  std::string_view find_hole(const AVPacket& packet);

  // Turns each HEVC SEI unit that cannot be parsed into filler. Some devices write such units, which harm no
  // picture, but a decoder that is told to report every error would stop at them.
  void mute_malformed_sei(AVPacket& packet) const;

  // True if decoding from this packet on gives the same pictures as decoding from the start. FFmpeg's key
  // frame flag is not enough, since it also marks the start of an intra refresh.
  bool is_exact_entry(const AVPacket& packet) const;

  // An H.264 or HEVC parameter set replaces any earlier one with the same key. The keys sort in the order in
  // which a decoder needs the sets.
  struct ParameterSet {
    std::pair<int, uint64_t> key;
    // The bytes include a length or a start code, whichever the stream's packets use.
    std::vector<uint8_t> bytes;

    // This is true of H.264 sequence sets, since FFmpeg keeps their colour tags for a later sequence that has
    // none.
    bool has_colour_tags_that_linger = false;
  };
  std::vector<ParameterSet> parameter_sets(const AVPacket& packet) const;

  // True if an AV1 sequence header, in this packet or in the extradata, announces film grain.
  bool announces_film_grain(const AVPacket& packet) const;

 private:
  using Bytes = std::span<const uint8_t>;

  // Splits a packet into NAL units. Returns false if their lengths do not add up to the packet's size.
  bool split(const AVPacket& packet, std::vector<Bytes>& units) const;
  int type_of(Bytes unit) const;
  bool is_parameter_set(Bytes unit) const;
  uint64_t id_of(Bytes parameter_set) const;
  bool ends_in_hole(Bytes slice);

  AVCodecID codec_;
  // Each NAL unit's length prefix has this many bytes, or 0 if start codes separate the units.
  size_t length_bytes_ = 0;
  // This counts the slices seen so far.
  uint64_t slices_ = 0;
  bool pads_slices_ = false;
  bool film_grain_in_extradata_ = false;
};

}  // namespace lockstep::ffmpeg

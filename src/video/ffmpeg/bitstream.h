// What a packet's own bytes say, whichever decoder gets them.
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

  // For a packet that brings new extradata.
  void configure(std::span<const uint8_t> extradata);

  // For H.264 and HEVC: how the packet breaks the rules for NAL units, as a run of zeros does that stands in
  // for lost data. Empty if it keeps them. Other wrong bytes pass. Call it for each packet in turn.
  std::string_view find_hole(const AVPacket& packet);

  // For HEVC: turns each SEI unit that cannot be parsed into filler. Devices write such units, and they harm
  // no picture, but a decoder that is told to report every error would stop at them.
  void mute_malformed_sei(AVPacket& packet) const;

  // Whether decoding from this packet on gives the pictures that decoding from the start gives. FFmpeg also
  // marks the start of an intra refresh as a key frame, and that does not.
  bool is_exact_entry(const AVPacket& packet) const;

  // For H.264 and HEVC. A set replaces the last one with its key, and the keys sort as a decoder needs them.
  struct ParameterSet {
    std::pair<int, uint64_t> key;
    std::vector<uint8_t> bytes;  // with its length or start code, as the stream's packets have it

    // Where an H.264 sequence has no colour tags, FFmpeg keeps those of the one before.
    bool has_colour_tags_that_linger = false;
  };
  std::vector<ParameterSet> parameter_sets(const AVPacket& packet) const;

  // For AV1: whether the sequence header, in this packet or the extradata, announces film grain.
  bool announces_film_grain(const AVPacket& packet) const;

 private:
  using Bytes = std::span<const uint8_t>;

  // False if the lengths do not add up to the packet.
  bool split(const AVPacket& packet, std::vector<Bytes>& units) const;
  int type_of(Bytes unit) const;
  bool is_parameter_set(Bytes unit) const;
  uint64_t id_of(Bytes parameter_set) const;
  bool ends_in_hole(Bytes slice);

  AVCodecID codec_;
  size_t length_bytes_ = 0;  // in front of each NAL unit; 0 if start codes part them
  uint64_t slices_ = 0;      // seen so far
  bool pads_slices_ = false;
  bool film_grain_in_extradata_ = false;
};

}  // namespace lockstep::ffmpeg

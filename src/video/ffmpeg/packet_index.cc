#include "video/ffmpeg/packet_index.h"

#include <algorithm>

#include "video/ffmpeg/reordering.h"

namespace lockstep::ffmpeg {
namespace {

// Follows the parameter sets that are in force, packet by packet.
class SetsInForce {
 public:
  void add(const Bitstream& bitstream, const AVPacket& packet) {
    bool new_sequence = false;
    for (Bitstream::ParameterSet& set : bitstream.parameter_sets(packet)) {
      if (std::exchange(sets_[set.key], set.bytes) == set.bytes || !started_) continue;
      changed_ = true;
      new_sequence |= set.has_colour_tags_that_linger;
    }
    new_sequences_ += new_sequence ? 1 : 0;
    new_extradata_ |=
        started_ && av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, nullptr) != nullptr;
    started_ = true;
  }

  // True if a decoder's configuration has changed since the first packet.
  bool changed() const { return changed_ || new_extradata_; }

  // True if a seek can restore the configuration. Not all containers repeat new extradata after a seek, and a
  // decoder that skips a whole sequence lacks the colour tags that it would have kept from it.
  bool can_be_restored() const { return !new_extradata_ && new_sequences_ < 2; }

  void note_entry(int64_t time, ParameterSets& by_entry) const {
    std::vector<uint8_t> joined;
    for (const auto& [key, bytes] : sets_) joined.insert(joined.end(), bytes.begin(), bytes.end());
    if (by_entry.empty() || by_entry.rbegin()->second != joined) by_entry.emplace(time, std::move(joined));
  }

 private:
  std::map<std::pair<int, uint64_t>, std::vector<uint8_t>> sets_;
  bool started_ = false;
  bool changed_ = false;
  bool new_extradata_ = false;
  int new_sequences_ = 0;
};

}  // namespace

void PacketTotals::add(int size, int64_t time) {
  ++packets;
  bytes += size;
  if (time != AV_NOPTS_VALUE) earliest = std::min(earliest, time);
  latest = std::max(latest, time);
}

double PacketTotals::bitrate(double tick, double frame_rate) const {
  const auto count = static_cast<double>(packets);
  const double rate = tick > 0 && latest > earliest
                          ? (count - 1) / (static_cast<double>(latest - earliest) * tick)
                          : frame_rate;
  return count > 0 && rate > 0 ? 8 * static_cast<double>(bytes) / count * rate : 0;
}

PacketTotals PacketIndex::totals_of(uint64_t first, uint64_t end) const {
  PacketTotals totals;
  for (uint64_t frame = first; frame < std::min<uint64_t>(end, frames.size()); ++frame)
    totals.add(sizes[frame], frames[frame]);
  return totals;
}

PacketIndex read_index(Demuxer& demuxer, int64_t origin, uint64_t most_frames) {
  PacketIndex index{.exact = demuxer.timed() && demuxer.parts() == 1};
  ReorderingCheck reordering(*demuxer.stream().codecpar);
  SetsInForce in_force;
  std::vector<std::pair<int64_t, int>> frames;
  int64_t last_dts = AV_NOPTS_VALUE;
  for (Packet read = demuxer.read(); read.data && frames.size() < most_frames; read = demuxer.read()) {
    const AVPacket& packet = *read.data;
    reordering.add(packet);
    index.exact &= packet.pts != AV_NOPTS_VALUE && !read.damage &&
                   (packet.dts == AV_NOPTS_VALUE || packet.dts > last_dts);
    last_dts = std::max(last_dts, packet.dts);
    const int64_t time = demuxer.timed() ? time_of(packet) : std::ssize(frames);
    in_force.add(demuxer.bitstream(), packet);
    const bool is_entry = in_force.can_be_restored() && demuxer.bitstream().is_exact_entry(packet);
    if (is_entry) in_force.note_entry(time, index.parameter_sets);
    // A packet before the origin is dropped only if it has a presentation time, since otherwise the origin is
    // just the decoding time of a later packet.
    if (time == AV_NOPTS_VALUE || (packet.flags & AV_PKT_FLAG_DISCARD) != 0 ||
        (packet.pts != AV_NOPTS_VALUE && time < origin)) {
      continue;
    }
    frames.emplace_back(time - origin, packet.size);
    if (is_entry) index.entries.push_back(time - origin);
  }
  index.reconfigures = in_force.changed();
  index.exact &= !reordering.times_hide_order();
  std::ranges::sort(frames);
  for (const auto& [time, size] : frames) {
    index.frames.push_back(time);
    index.sizes.push_back(size);
  }
  std::ranges::sort(index.entries);
  index.exact &= !index.frames.empty() && index.frames.front() == 0 &&
                 std::ranges::adjacent_find(index.frames) == index.frames.end();
  return index;
}

}  // namespace lockstep::ffmpeg

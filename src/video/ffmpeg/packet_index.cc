#include "video/ffmpeg/packet_index.h"

#include <algorithm>

#include "video/ffmpeg/reordering.h"

namespace lockstep::ffmpeg {

void PacketTotals::add(const AVPacket& packet, int64_t time) {
  ++packets;
  bytes += packet.size;
  if (time != AV_NOPTS_VALUE) earliest = std::min(earliest, time);
  latest = std::max(latest, time);
}

double PacketTotals::bitrate(const Demuxer& demuxer, AVRational coded_rate) const {
  const auto count = static_cast<double>(packets);
  const double rate =
      demuxer.timed() && latest > earliest
          ? (count - 1) / (static_cast<double>(latest - earliest) * av_q2d(demuxer.stream().time_base))
          : av_q2d(coded_rate);
  return count > 0 && rate > 0 ? 8 * static_cast<double>(bytes) / count * rate : 0;
}

PacketIndex read_index(Demuxer& demuxer, int64_t origin) {
  PacketIndex index{.exact = demuxer.timed() && demuxer.parts() == 1};
  ReorderingCheck reordering(*demuxer.stream().codecpar);
  int64_t last_dts = AV_NOPTS_VALUE;
  for (Packet read = demuxer.read(); read.data; read = demuxer.read()) {
    const AVPacket& packet = *read.data;
    reordering.add(packet);
    index.exact &= packet.pts != AV_NOPTS_VALUE && !read.damage &&
                   (packet.dts == AV_NOPTS_VALUE || packet.dts > last_dts);
    last_dts = std::max(last_dts, packet.dts);
    const int64_t time = demuxer.timed() ? time_of(packet) : std::ssize(index.frames);
    // Without presentation times, the first frame's is merely that of a later packet.
    if (time == AV_NOPTS_VALUE || (packet.flags & AV_PKT_FLAG_DISCARD) != 0 ||
        (packet.pts != AV_NOPTS_VALUE && time < origin)) {
      continue;
    }
    index.frames.push_back(time - origin);
    index.totals.add(packet, time);
    if (demuxer.bitstream().is_exact_entry(packet)) index.entries.push_back(time - origin);
  }
  index.exact &= !reordering.times_hide_order();
  std::ranges::sort(index.frames);
  std::ranges::sort(index.entries);
  index.exact &= !index.frames.empty() && index.frames.front() == 0 &&
                 std::ranges::adjacent_find(index.frames) == index.frames.end();
  return index;
}

}  // namespace lockstep::ffmpeg

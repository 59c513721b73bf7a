#include "video/ffmpeg/coded_frames.h"

#include <algorithm>

#include "video/ffmpeg/packet_parser.h"
#include "video/ffmpeg/reordering.h"

namespace lockstep::ffmpeg {
namespace {

char letter_of(AVPictureType type, const AVPacket& packet) {
  switch (type) {
    case AV_PICTURE_TYPE_I:
    case AV_PICTURE_TYPE_SI: return 'I';
    case AV_PICTURE_TYPE_P:
    case AV_PICTURE_TYPE_S:
    case AV_PICTURE_TYPE_SP: return 'P';
    case AV_PICTURE_TYPE_B:
    case AV_PICTURE_TYPE_BI: return 'B';
    default: return (packet.flags & AV_PKT_FLAG_KEY) != 0 ? 'I' : '?';
  }
}

}  // namespace

std::vector<video::CodedFrame> read_coded_frames(Demuxer& demuxer, int64_t origin) {
  if (!demuxer.timed()) return {};
  const AVCodecParameters& parameters = *demuxer.stream().codecpar;
  const double tick = av_q2d(demuxer.stream().time_base);
  PacketParser parser(parameters);
  ReorderingCheck reordering(parameters);
  std::vector<video::CodedFrame> frames;
  for (Packet read = demuxer.read(); read.data; read = demuxer.read()) {
    const AVPacket& packet = *read.data;
    const int64_t time = time_of(packet);
    if (time == AV_NOPTS_VALUE || (packet.pts == AV_NOPTS_VALUE && parameters.video_delay > 0)) return {};
    reordering.add(packet);
    const AVPictureType type = parser ? parser.picture_type(packet) : AV_PICTURE_TYPE_NONE;
    if ((packet.flags & AV_PKT_FLAG_DISCARD) != 0 || time < origin) continue;
    frames.push_back({static_cast<double>(time - origin) * tick, static_cast<uint32_t>(packet.size),
                      letter_of(type, packet)});
  }
  if (reordering.times_hide_order()) return {};
  std::ranges::stable_sort(frames, {}, &video::CodedFrame::seconds);
  return frames;
}

}  // namespace lockstep::ffmpeg

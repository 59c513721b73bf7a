#include "video/ffmpeg/transport_check.h"

#include <algorithm>
#include <array>
#include <utility>

#include "video/read/signatures.h"

namespace lockstep::ffmpeg {
namespace {

using video::kTransportPacketBytes;
using video::kTransportSyncByte;

// These are the sizes of plain packets, of those with a time code in front, and of those with parity bytes
// behind.
constexpr std::array<size_t, 3> kStrides{188, 192, 204};
constexpr size_t kPacketsForSync = 5;
constexpr int kPaddingPid = 0x1fff;

}  // namespace

std::span<const uint8_t> TransportCheck::unscanned() const {
  return std::span(buffer_).last(end_ - std::min(end_, next_));
}

void TransportCheck::add(uint64_t position, std::span<const uint8_t> bytes) {
  if (position > end_ || position + bytes.size() <= end_) return;
  if (end_ == 0) starts_with_sync_byte_ = bytes.front() == kTransportSyncByte;
  bytes = bytes.subspan(end_ - position);
  buffer_.erase(buffer_.begin(), buffer_.end() - std::ssize(unscanned()));
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
  end_ += bytes.size();
  scan(/*at_end=*/false);
}

void TransportCheck::finish(uint64_t position) {
  if (position != end_) return;
  scan(/*at_end=*/true);
  if (stride_ > 0 && next_ < end_)
    faults_.push_back({next_, std::nullopt, "the transport stream ends within a packet"});
  next_ = end_;
}

bool TransportCheck::find_sync(bool at_end) {
  const size_t needed = at_end ? kTransportPacketBytes : kPacketsForSync * kStrides.back();
  for (; unscanned().size() >= needed; ++next_) {
    const std::span<const uint8_t> bytes = unscanned();
    for (const size_t stride : kStrides) {
      size_t at = 0;
      while (at < needed && bytes[at] == kTransportSyncByte) at += stride;
      if (at < needed) continue;
      stride_ = stride;
      return true;
    }
  }
  return false;
}

// A recording may start within a packet, or with a recorder's own header, but a segment may not.
bool TransportCheck::start_is_lost() const {
  if (source_ != nullptr && source_->segment_at(0)) return next_ > 0;
  return starts_with_sync_byte_ && next_ >= kStrides.back();
}

void TransportCheck::scan(bool at_end) {
  while ((stride_ > 0 || find_sync(at_end)) && unscanned().size() >= kTransportPacketBytes) {
    if (unscanned().front() != kTransportSyncByte) {
      faults_.push_back({next_, std::nullopt, "bytes of the transport stream are lost or overwritten"});
      stride_ = 0;
      continue;
    }
    if (!std::exchange(has_started_, true) && start_is_lost())
      faults_.push_back({0, std::nullopt, "bytes of the transport stream are lost or overwritten"});
    check_packet(unscanned());
    next_ += stride_;
  }
}

void TransportCheck::check_packet(std::span<const uint8_t> packet) {
  const bool marked_as_wrong = (packet[1] & 0x80) != 0;
  const int pid = (packet[1] & 0x1f) << 8 | packet[2];
  const bool has_adaptation_field = (packet[3] & 0x20) != 0;
  const bool has_payload = (packet[3] & 0x10) != 0;
  const int counter = packet[3] & 0x0f;
  const bool announces_jump = has_adaptation_field && packet[4] > 0 && (packet[5] & 0x80) != 0;
  if (marked_as_wrong) faults_.push_back({next_, pid, "the receiver has marked a transport packet as wrong"});
  if (pid == kPaddingPid || (!has_payload && !announces_jump)) return;

  const auto [found, is_first] = streams_.try_emplace(pid, Stream{counter, counter, next_});
  Stream& stream = found->second;
  if (!is_first && !announces_jump) check_counter(pid, stream, counter);
  stream.counter = counter;
  stream.position = next_;
}

// Many packagers restart the continuity counter in every segment, but none does so only now and then.
void TransportCheck::check_counter(int pid, Stream& stream, int counter) {
  const bool follows = counter == (stream.counter + 1) % 16;
  if (follows && (stream.counts_on || counter == stream.first_counter)) return;
  const auto segment = source_ != nullptr ? source_->segment_at(next_) : std::nullopt;
  const bool starts_segment = segment && segment->start > stream.position;
  if (follows) {
    stream.counts_on = starts_segment;
  } else if (!starts_segment || stream.counts_on || counter != stream.first_counter) {
    faults_.push_back({next_, pid, kPacketsLost});
  }
}

std::optional<TransportCheck::Fault> TransportCheck::take(int pid, uint64_t before) {
  std::optional<Fault> first;
  for (; !faults_.empty() && faults_.front().position < before; faults_.pop_front()) {
    if (!first && faults_.front().pid.value_or(pid) == pid) first = faults_.front();
  }
  return first;
}

}  // namespace lockstep::ffmpeg

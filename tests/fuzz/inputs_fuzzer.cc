// Finds out what an input is: a playlist and its segments, an image sequence, a container or raw video.
// Nothing is decoded.
#include <array>

#include "fuzz/fuzzer.h"
#include "fuzz/scratch.h"
#include "video/playlist/playlist.h"
#include "video/read/raw_source.h"
#include "video/read/segments.h"
#include "video/read/signatures.h"

namespace lockstep::fuzz {
namespace {

// With the real limit, most of the time would go to listing the segments of a few huge playlists.
constexpr size_t kKibibytesOfNames = 16;

// The parts are the playlist, a media playlist that it may name, and the content of the segments.
void try_playlist(const std::string& name, std::string_view bytes) {
  const std::array names{"0.seg", "1.seg", "2.seg"};
  write_file(name, take_part(bytes, kNextPart));
  write_file("media.m3u8", take_part(bytes, kNextPart));
  for (const char* segment : names) write_file(segment, bytes);
  const bool allow_errors = bytes.size() % 2 == 0;
  const auto variants = playlist::read_variants(name, /*root=*/"", kKibibytesOfNames);
  playlist::split_address(variants.back().path);
  for (const auto& part : video::open_segments(variants.back(), name, allow_errors, ignore_warning)) {
    video::container_of(*part);
    part->skip(bytes.size());
    part->segment_at(bytes.size());
    part->peek(video::kSignatureBytes);
  }
}

// A pattern with a slash would list another folder than the scratch folder.
void try_image_pattern(const std::string& pattern) {
  if (pattern.find('/') != std::string::npos) return;
  for (const char* image : {"a8.png", "a09.png", "a10.png", "a11.png", "b001.png", "b003.png"})
    write_file(image, "");
  if (playlist::names_segments(pattern)) playlist::read_variants(pattern, /*root=*/"", kKibibytesOfNames);
}

void try_signatures(std::string_view bytes) {
  video::container_of(*video::open_file(write_file("video", bytes)));
  video::may_be_bare_stream(bytes);
  video::lists_files(bytes);
  video::has_raw_extension(bytes);
  video::has_compressed_extension(bytes);
}

// The first four bytes stand for -w, -h, -b and -p.
void try_raw_video(std::string_view bytes) {
  constexpr std::array kDepths{8, 10, 12, 16};
  constexpr std::array kChromas{Chroma::k420, Chroma::k422, Chroma::k444};
  const Format format{take_byte(bytes), take_byte(bytes), kDepths.at(take_byte(bytes) % kDepths.size()),
                      kChromas.at(take_byte(bytes) % kChromas.size())};
  const auto source = video::open_raw(video::open_file(write_file("video", bytes)), format, /*as_is=*/false);
  if (source->info().extra_bytes > 0) video::fail_for_raw_size(source->info());
}

}  // namespace

void try_input(std::string_view bytes) {
  const InScratchFolder scratch;
  switch (take_byte(bytes)) {
    case 'h': return try_playlist("list.m3u8", bytes);
    case 'd': return try_playlist("list.mpd", bytes);
    case 'i': return try_image_pattern(std::string(bytes));
    case 's': return try_signatures(bytes);
    case 'r': return try_raw_video(bytes);
    default: return;
  }
}

}  // namespace lockstep::fuzz

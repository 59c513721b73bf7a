#include "video/read/open_videos.h"

#include <algorithm>
#include <future>
#include <utility>

#include "core/fail.h"
#include "video/playlist/playlist.h"
#include "video/read/messages.h"
#include "video/read/open_source.h"

namespace lockstep::video {
namespace {

// `bytes` is null for a playlist or an image sequence.
Video open_one(const std::string& path, std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
               const DecoderSettings& decoding) {
  if (!bytes) {
    // The diagnostics are stored rather than reported, since videos are opened on other threads.
    std::vector<Diagnostic> diagnostics;
    Video video(open_segmented(path, settings, decoding,
                               [&](const Diagnostic& diagnostic) { diagnostics.push_back(diagnostic); }));
    video.diagnostics = std::move(diagnostics);
    return video;
  }
  // The file stays open, so that reopening gives the same file even if it has been renamed or replaced.
  const std::shared_ptr<const ByteSource> start = bytes->fork();
  InputSettings unchecked = settings;
  unchecked.as_is = true;
  Source::Opener reopen;
  if (start) reopen = [=] { return open_source(start->fork(), unchecked, decoding); };
  return Video(open_source(std::move(bytes), settings, decoding), std::move(reopen));
}

}  // namespace

std::vector<Video> open_videos(const InputSettings& settings, unsigned threads, const WarningSink& report,
                               std::vector<Video> supplied) {
  std::vector<std::string> paths{settings.reference};
  paths.insert(paths.end(), settings.distorted.begin(), settings.distorted.end());
  std::vector<std::string> plain_paths;
  const auto is_supplied = [&](const std::string& path) { return path.empty() && !supplied.empty(); };
  std::ranges::remove_copy_if(paths, std::back_inserter(plain_paths), [&](const std::string& path) {
    return is_supplied(path) || playlist::names_segments(path);
  });
  std::vector<std::unique_ptr<ByteSource>> bytes = open_byte_sources(plain_paths, report);

  // Files are opened in parallel, since opening a compressed one decodes its first frames. Pipes must stay on
  // this thread.
  const auto is_file = [](const auto& source) { return source->remaining().has_value(); };
  const bool side_by_side = threads > 1 && std::ranges::all_of(bytes, is_file);
  const std::launch policy =
      side_by_side ? std::launch::async | std::launch::deferred : std::launch::deferred;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (i == bytes.size() || bytes[i]->path() != paths[i])
      bytes.insert(bytes.begin() + static_cast<ptrdiff_t>(i), nullptr);
  }

  std::vector<std::future<Video>> futures;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (is_supplied(paths[i])) {
      futures.emplace_back();
      continue;
    }
    // More than 16 threads only cost memory. A decoder's threads often wait for each other, so each gets
    // twice its share.
    const DecoderSettings decoding{
        .threads = static_cast<unsigned>(std::clamp<size_t>(2 * size_t{threads} / paths.size(), 1, 16)),
        .stream = i == 0 ? settings.stream_reference : settings.stream_distorted,
        .stream_flag = i == 0 ? "--stream_ref" : "--stream_dist",
        .no_film_grain = settings.no_film_grain,
        .allow_errors = settings.allow_decode_errors,
        .require_hardware = settings.hardware_decoding == HardwareDecoding::kOn};
    // The bytes are captured rather than passed, since libstdc++ loses moved arguments when it cannot start a
    // thread and defers the call.
    futures.push_back(std::async(
        policy, [&, i, decoding] { return open_one(paths[i], std::move(bytes[i]), settings, decoding); }));
  }
  std::vector<Video> opened;
  opened.reserve(futures.size());
  for (size_t taken = 0; std::future<Video> & future : futures)
    opened.push_back(future.valid() ? future.get() : std::move(supplied.at(taken++)));

  const auto fits_raw_flags = [&](const Video& video) { return video.info().format == settings.raw_format; };
  if (settings.raw_format && std::ranges::none_of(opened, fits_raw_flags)) {
    const SourceInfo& reference = opened.front().info();
    fail(kRawFlagsUnused, settings.raw_format->describe(), reference.path, reference.format.describe());
  }
  return opened;
}

}  // namespace lockstep::video

#include "video/read/variants.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/fail.h"
#include "video/playlist/playlist.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

using playlist::Variant;

// Returns nothing unless the path is a master playlist or an MPD with several videos.
std::vector<Variant> variants_of(const std::string& path, const InputSettings& settings,
                                 std::optional<int> chosen, std::string_view flag) {
  if (!playlist::names_segments(path)) return {};
  std::vector<Variant> variants = playlist::read_variants(path, settings.playlist_root);
  if (variants.size() == 1) return {};
  if (!chosen) return variants;
  if (*chosen >= std::ssize(variants)) fail(kNoSuchStream, flag, *chosen, path, variants.size() - 1);
  return {variants[*chosen]};
}

// Chooses by frame size and then by bandwidth, or by bandwidth alone unless the playlist gives every size.
const Variant& best_of(const std::vector<Variant>& variants) {
  const bool sizes_known = std::ranges::count(variants, 0, &Variant::pixels) == 0;
  return *std::ranges::max_element(variants, {}, [&](const Variant& variant) {
    return std::pair(sizes_known ? variant.pixels : 0, variant.bandwidth);
  });
}

}  // namespace

InputSettings expand_variants(InputSettings settings, const WarningSink& report) {
  const std::vector<Variant> references =
      variants_of(settings.reference, settings, settings.stream_reference, "--stream_ref");
  if (!references.empty()) {
    const std::string& best = best_of(references).path;
    if (references.size() > 1) report(diagnose(kVariantChosen, best, references.size(), settings.reference));
    settings.reference = best;
  }

  const std::vector<std::string> given = std::exchange(settings.distorted, {});
  for (const std::string& path : given) {
    const std::vector<Variant> variants =
        variants_of(path, settings, settings.stream_distorted, "--stream_dist");
    if (variants.empty()) settings.distorted.push_back(path);
    if (variants.size() > 1) report(diagnose(kLadderOfVariants, path, variants.size()));
    for (const Variant& variant : variants) {
      // A pattern such as *.m3u8 names the variants as well as their master, and they must not be scored
      // twice.
      const auto is_it = [&](const std::string& other) {
        return !other.empty() && std::filesystem::absolute(other).lexically_normal() ==
                                     std::filesystem::absolute(variant.path).lexically_normal();
      };
      if (std::ranges::none_of(given, is_it)) settings.distorted.push_back(variant.path);
    }
  }
  return settings;
}

std::vector<std::string> files_of(const std::string& video, const InputSettings& settings) {
  if (video.empty()) return {};
  if (!playlist::names_segments(video)) return {video};
  std::vector<std::string> files;
  for (const Variant& variant : playlist::read_variants(video, settings.playlist_root))
    std::ranges::move(variant.files(), std::back_inserter(files));
  return files;
}

}  // namespace lockstep::video

// These messages say why a playlist or an image sequence is refused.
#pragma once

#include "core/message.h"

namespace lockstep::playlist {

inline constexpr Message kInvalidPlaylist{Severity::kError, "invalid_playlist",
                                          R"("{playlist}" is not a valid playlist: {problem})"};
inline constexpr Message kPlaylistTooLarge{
    Severity::kError, "playlist_too_large",
    R"("{playlist}" is beyond the limit of {limit} {unit}; check that it is not damaged, or split it)"};
inline constexpr Message kLivePlaylist{
    Severity::kError, "live_playlist",
    R"("{playlist}" is a live or unfinished playlist. A finished one ends in #EXT-X-ENDLIST, or has type="static")"};
inline constexpr Message kEncryptedPlaylist{
    Severity::kError, "encrypted_playlist",
    R"(the segments of "{playlist}" are encrypted; score them as they were before encryption)"};
inline constexpr Message kNestedPlaylist{
    Severity::kError, "nested_playlist",
    R"("{playlist}" names "{path}", which names playlists itself. A master playlist may name only media )"
    "playlists, so they cannot nest deeper or loop"};
inline constexpr Message kUrlInPlaylist{
    Severity::kError, "url",
    R"("{playlist}" names the URL "{url}", and only local files are read. Download the stream, and name its )"
    "files by relative paths"};
inline constexpr Message kOutsideFolder{
    Severity::kError, "outside_playlist_folder",
    R"("{playlist}" names "{path}", which lies outside its folder once links are resolved. If you trust the )"
    "playlist, give --playlist_root with a folder that holds that file",
    std::errc::permission_denied};
inline constexpr Message kBadRoot{Severity::kError, "invalid_playlist_root",
                                  R"(--playlist_root: "{path}" is not a folder)", std::errc::not_a_directory};
inline constexpr Message kNoVideoVariant{Severity::kError, "no_video", R"("{path}" lists no video)"};
inline constexpr Message kUnknownVariant{
    Severity::kError, "unknown_variant",
    R"("{playlist}" has no video variant "{variant}"; it has {variants})"};
inline constexpr Message kNoImages{
    Severity::kError, "no_images",
    R"(cannot open "{pattern}": no file has that name, and no image fits it as a pattern)",
    std::errc::no_such_file_or_directory};
inline constexpr Message kOtherPadding{
    Severity::kError, "other_padding",
    R"("{pattern}" fits the images only from number {first} on, and not "{path}". Write %04d for numbers that )"
    "are padded to four digits, and %d for those without padding"};
inline constexpr Message kGapInSequence{
    Severity::kError, "gap_in_sequence",
    R"(the image sequence "{pattern}" lacks "{path}", though it goes on to number {last}; restore that image, )"
    "or move those after the gap away",
    std::errc::no_such_file_or_directory};

}  // namespace lockstep::playlist

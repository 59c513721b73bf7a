// These are the messages of a search, a ladder and a comparison.
#pragma once

#include "core/message.h"

namespace lockstep::search {

inline constexpr Message kFfmpegMissing{
    Severity::kError, "ffmpeg_missing",
    R"(cannot start "{program}" ({reason}); install FFmpeg, or name its program with --ffmpeg PATH)",
    std::errc::no_such_file_or_directory};
inline constexpr Message kEncoderMissing{
    Severity::kError, "encoder_missing",
    R"("{program}" has no video encoder "{encoder}"; the nearest is {nearest}. `ffmpeg -encoders` lists them, and --ffmpeg PATH names another build)"};
inline constexpr Message kEncoderUnknown{
    Severity::kError, "encoder_unknown",
    "the quality setting of {encoder} is not known; name it, as in --quality_flag q:v --quality_range 2:31"};
inline constexpr Message kEncoderFailed{Severity::kError, "encoder_failed",
                                        "{encoder} failed with exit status {status}. The command was\n  "
                                        "{command}\nand FFmpeg said\n{log}{advice}",
                                        std::errc::io_error};
inline constexpr Message kContainerRefused{
    Severity::kError, "container_refused",
    "--encode: FFmpeg can encode the video, but cannot write \"{path}\". It said\n{log}\n"
    "Give a name that ends in .mkv, or change the audio with --encoder_args, such as '-c:a copy', '-ac 2' or "
    "'-an'"};
inline constexpr Message kHdrMetadataLost{
    Severity::kNote, "hdr_metadata_lost",
    "FFmpeg before 7.0 drops HDR10's mastering display and light levels; use a later one, or give them in "
    "--encoder_args, as in '-x265-params master-display=...:max-cll=...'"};
inline constexpr Message kScenesDependOnTime{Severity::kError, "scenes_depend_on_time",
                                             "--per_scene encodes each scene alone, where {what} may act "
                                             "differently than in the whole encode; leave it out "
                                             "of --encoder_args, or apply it to the source first"};
inline constexpr Message kSettingUnused{Severity::kError, "setting_unused",
                                        "{encoder} has no option {flag}, so every encode would be the same; "
                                        "name the right one with --quality_flag"};
inline constexpr Message kArgumentTaken{
    Severity::kError, "encoder_argument_taken",
    "--encoder_args cannot have {argument}, since the search itself chooses {what}; leave it out"};
inline constexpr Message kEncodeIncomplete{Severity::kError, "encode_incomplete",
                                           "{encoder} wrote {frames} frames of {expected}, so its score "
                                           "would not be that of the source. The command was\n  {command}"};
inline constexpr Message kDepthLost{Severity::kWarning, "depth_lost",
                                    "the source has {depth} bits, but this FFmpeg's {encoder} wrote "
                                    "{encoded_depth}; give -pix_fmt in --encoder_args if that is intended"};
inline constexpr Message kSourceNotAFile{
    Severity::kError, "source_not_a_file",
    R"("{path}" must be one file, since it is read many times; join a pipe, a playlist or pictures first, as with `ffmpeg -i INPUT -c:v ffv1 source.mkv`)"};
inline constexpr Message kEncodeExists{Severity::kError, "would_overwrite",
                                       R"(--encode: "{path}" exists; remove it first, or give another path)",
                                       std::errc::file_exists};
inline constexpr Message kCacheUnwritable{
    Severity::kWarning, "cache_unwritable",
    R"(probes are not kept, since "{path}" cannot be written; name another folder with --cache, or give --no_cache)"};
inline constexpr Message kTriedWhole{Severity::kNote, "tried_whole",
                                     "every probe encodes the whole source, since {reason}"};
inline constexpr Message kEncodingAgain{
    Severity::kNote, "encoding_again",
    "the whole encode misses the target with {setting} ({scores}), so it is made again with {next_setting}"};
inline constexpr Message kNoZones{Severity::kError, "no_zones",
                                  "FFmpeg takes a setting for each scene only with libx264 and libx265; for "
                                  "{encoder}, write --zones FILE and encode with Av1an"};
inline constexpr Message kNoAv1anEncoder{
    Severity::kError, "no_zones",
    "Av1an does not know {encoder} with that setting; leave --zones out, and take the scenes from --summary"};

inline constexpr Message kNotABatch{
    Severity::kError, "not_a_summary",
    R"(there is no "{path}"; name the summaries themselves, or run vmaf-batch with that folder as -o, which writes it and skips finished pairs)"};
inline constexpr Message kNothingScored{
    Severity::kError, "too_few_points",
    R"(no pair in "{summary}" has a score, such as "{path}" ({reason}); run vmaf-batch again to score them)"};
inline constexpr Message kPairsLeftOut{
    Severity::kWarning, "pairs_left_out",
    R"(the curves lack the {count} of {pairs} pairs in "{summary}" that have no score, such as "{path}" ({reason}); run vmaf-batch again to score them)"};
inline constexpr Message kEmptyGroupCell{
    Severity::kError, "not_in_group",
    R"(--group: "{path}" has nothing in the column "{column}"; fill it in the manifest, and run vmaf-batch again)"};
inline constexpr Message kNoSuchColumn{
    Severity::kError, "not_in_group",
    R"(--group: "{group}" is neither a column of "{summary}" nor a pattern that matches "{path}"; the columns are {columns})"};
inline constexpr Message kNoBitrate{
    Severity::kError, "no_bitrate",
    R"("{path}" in "{summary}" has no bitrate; score the encode itself, and not its decoded frames)"};
inline constexpr Message kNotInGroup{
    Severity::kError, "not_in_group",
    R"(--group: the pattern does not match "{path}" or its summary "{summary}"; it is a regular expression, as in '(x26[45])_')"};
inline constexpr Message kUnknownAnchor{
    Severity::kError, "unknown_anchor",
    R"(there is no group "{anchor}"; give --anchor one of {groups}, or choose the groups with --group)"};
inline constexpr Message kOneGroup{
    Severity::kError, "one_group",
    R"(all encodes are in the group "{group}", so there is nothing to compare; give --group folder, --group PATTERN, or for a batch --group COLUMN)"};
inline constexpr Message kScoresDiffer{
    Severity::kError, "not_comparable",
    R"("{path}" and "{other_path}" differ in {what}, so their scores cannot be compared; score both with the same model and flags)"};
inline constexpr Message kScoreAbsent{
    Severity::kError, "unknown_score",
    R"("{path}" in "{summary}" has no score "{score}"; the nearest is {nearest}. Give that as --score, or score it again with the right metric)"};
inline constexpr Message kTooFewPoints{
    Severity::kError, "too_few_points",
    R"(too few points: the group "{group}" has {points} for "{clip}", and a BD-rate needs {least}; score more encodes)"};
inline constexpr Message kNotMonotonic{
    Severity::kError, "not_monotonic",
    R"(the {score} curve of "{group}" for "{clip}" is not monotonic: "{costlier}" takes at least the bits of "{cheaper}" and is no better. )"
    "Leave one out, or tell sizes and presets apart with --group"};
inline constexpr Message kNoOverlap{
    Severity::kError, "no_overlap",
    R"(no overlap in {score} for "{clip}": "{group}" spans {low:.5g} to {high:.5g}, and "{anchor}" {anchor_low:.5g} to {anchor_high:.5g}; )"
    "add encodes of the same quality"};
inline constexpr Message kMixedGroup{
    Severity::kWarning, "mixed_group",
    R"(the curve of "{group}" joins several encodes each from "{folder}" and "{other_folder}"; if their settings differ, give --group folder)"};
inline constexpr Message kScoreLeftOut{Severity::kWarning, "score_left_out",
                                       "{score} is left out, since {reason}"};

}  // namespace lockstep::search

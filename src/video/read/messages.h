// These are the messages about reading videos. docs/messages.md explains each warning.
#pragma once

#include "core/message.h"

namespace lockstep::video {

// These messages are about opening a file.

inline constexpr Message kUrl{Severity::kError, "url",
                              R"("{url}" is a URL, and only local files are read; download it first)"};
inline constexpr Message kClosedInput{
    Severity::kError, "closed_standard_input",
    R"("{path}" names standard input, which is closed; pipe a video in, or name a file)",
    std::errc::bad_file_descriptor};
inline constexpr Message kPipeNamedTwice{
    Severity::kError, "pipe_named_twice",
    R"("{path}" is a pipe that is named twice; each input needs its own)"};
inline constexpr Message kInputNamedTwice{
    Severity::kError, "pipe_named_twice",
    "only one input can be standard input; give the other as a file or a named pipe"};
inline constexpr Message kDirectory{Severity::kError, "no_video", R"("{path}" is a directory, not a video)",
                                    std::errc::is_a_directory};
inline constexpr Message kTerminal{Severity::kError, "no_video",
                                   R"("{path}" is a terminal, not a video; pipe one in or name a file)"};
inline constexpr Message kEmptyFile{Severity::kError, "no_video", R"("{path}" is empty)"};
inline constexpr Message kNoVideoStream{Severity::kError, "no_video", R"("{path}" has no video stream)"};
inline constexpr Message kUnknownFormat{
    Severity::kError, "unknown_format",
    R"("{path}" is not Y4M, and FFmpeg cannot read it: {reason}. If it is raw video, give -w, -h, -p and -b)"};
inline constexpr Message kHeaderCutShort{
    Severity::kError, "header_cut_short",
    R"("{path}" is cut short: it ends before its {container} header or index is complete. Copy or write it )"
    "again; an MP4 whose index is at its end cannot come through a pipe"};
inline constexpr Message kHeaderDamaged{
    Severity::kError, "header_damaged",
    R"(the {container} header of "{path}" is damaged: {reason}. Get an undamaged copy)"};
inline constexpr Message kNamesOtherFiles{
    Severity::kError, "names_other_files",
    R"("{path}" holds no video, but names other files. Only HLS playlists called .m3u8 and DASH playlists )"
    "called .mpd may do that; name the video itself"};
inline constexpr Message kModuleMissing{
    Severity::kError, "decoder_module_missing",
    "{need}, which needs the decoding module and FFmpeg's libraries: {reason}. Install them, or make Y4M "
    "first: ffmpeg -i INPUT -fps_mode passthrough -strict -1 OUTPUT.y4m",
    std::errc::not_supported};
inline constexpr Message kModuleOutOfMemory{Severity::kError, "out_of_memory",
                                            "out of memory: {need}, and FFmpeg's libraries do not fit under "
                                            "this process's memory limit of {mebibytes} "
                                            "MiB. Raise the limit, as with ulimit -v",
                                            std::errc::not_enough_memory};
inline constexpr Message kModuleOfOtherBuild{
    Severity::kError, "decoder_module_mismatch",
    R"({need}, but the decoding module "{module}" belongs to another build of Lockstep; install the one that )"
    "was built with this program",
    std::errc::not_supported};
inline constexpr Message kNoDecoder{
    Severity::kError, "no_decoder",
    R"("{path}" is {codec} video, for which this FFmpeg has no decoder; install an FFmpeg that has one, or convert the video to Y4M first)",
    std::errc::not_supported};
inline constexpr Message kPipeStalled{
    Severity::kNote, "pipe_stalled",
    R"(waiting for "{path}" while "{other}" is {mebibytes} MiB ahead; a program that writes both must )"
    "alternate between them"};

// These messages are about choosing among the videos of a file.

inline constexpr Message kStreamChosen{
    Severity::kNote, "stream_chosen",
    R"("{path}" has {streams} video streams; number {stream} ({width}x{height}) is scored, as the ffmpeg )"
    "command would choose. {flag} N takes another, counting from 0"};
inline constexpr Message kNoSuchStream{
    Severity::kError, "no_such_stream",
    R"({flag} {stream}: the video streams of "{path}" are numbered from 0 to {last})"};
inline constexpr Message kLadderOfVariants{
    Severity::kNote, "ladder_of_variants",
    R"("{playlist}" is scored as a ladder of its {variants} video variants)"};
inline constexpr Message kVariantChosen{
    Severity::kNote, "variant_chosen",
    R"(the reference is "{path}", the best of the {variants} video variants of "{playlist}")"};

// These messages are about raw video and Y4M.

inline constexpr Message kRawFlagsUnused{
    Severity::kError, "raw_flags_contradicted",
    R"(-w, -h, -p and -b say {given}, but "{path}" is {found} by its header; leave these flags out)"};
inline constexpr Message kRawFlagsContradicted{
    Severity::kError, "raw_flags_contradicted",
    R"("{path}" does not look like {given}: {evidence}. Try {flags}; if the flags are right, add --as_is)"};
inline constexpr Message kRawSize{
    Severity::kError, "raw_size",
    R"("{path}" holds {frames} frames of {given} ({frame_bytes} bytes each) and {extra_bytes} bytes more; it )"
    "is cut short, or -w, -h, -p or -b is wrong{fitting}. If the flags are right, score its whole frames "
    "with --frame_cnt and --as_is"};
inline constexpr Message kPartialLastFrame{
    Severity::kWarning, "partial_last_frame",
    R"("{path}" is cut short: it holds {frames} frames and {extra_bytes} bytes more, which are not scored)"};
inline constexpr Message kFrameCutShort{
    Severity::kError, "frame_cut_short",
    R"("{path}", frame {frame}: cut short after {bytes} of its {frame_bytes} bytes; {remedy})"};
inline constexpr Message kSampleTooLarge{
    Severity::kError, "sample_too_large",
    R"("{path}", frame {frame}: row {row} of {plane} has the sample {sample}, above the {depth}-bit maximum )"
    "of {maximum}; {likely_cause}"};
inline constexpr Message kFewerFramesThanPromised{
    Severity::kWarning, "fewer_frames_than_promised",
    R"("{path}" ends after {frames} frames, but its header promises {promised} (XLENGTH))"};

// These messages are about decoding.

inline constexpr Message kBadSegment{
    Severity::kError, "bad_segment",
    R"("{playlist}" names "{segment}", which {problem}. Get an undamaged copy, or score the rest with )"
    "--allow_decode_errors"};
inline constexpr Message kSegmentLeftOut{
    Severity::kWarning, "segment_left_out",
    R"("{playlist}" names "{segment}", which {problem}; it is left out)"};
inline constexpr Message kCodecChanges{
    Severity::kError, "codec_changes",
    R"("{path}" changes its codec or container at "{segment}"; score its parts one by one)"};
inline constexpr Message kNothingDecoded{
    Severity::kError, "no_frames",
    R"("{path}" is damaged or cut short before its first frame, or has none{details})"};
inline constexpr Message kDamagedFrame{
    Severity::kError, "damaged_frame",
    R"("{path}", frame {frame}: damaged or cut short: {cause}. Get an undamaged copy, or score it as it is with )"
    "--allow_decode_errors"};
inline constexpr Message kDamageAllowed{Severity::kWarning, "damage_allowed",
                                        R"("{path}", frame {frame}: damaged or cut short: {cause})"};
inline constexpr Message kMoreDamageAllowed{Severity::kWarning, "more_damage_allowed",
                                            R"(further damaged frames of "{path}" are not listed)"};
inline constexpr Message kLeadingFrames{
    Severity::kNote, "frames_before_key_frame",
    R"("{path}" starts with {frames} frames before its first key frame, which are left out)"};
inline constexpr Message kTurnedUpright{
    Severity::kNote, "turned_upright",
    R"("{path}" is turned or cropped as its tags say, with FFmpeg's filters {filters})"};
inline constexpr Message kFilmGrain{
    Severity::kNote, "film_grain",
    R"("{path}" has synthetic film grain, which metrics count as error; --no_film_grain scores the pictures )"
    "without it"};
inline constexpr Message kFilmGrainLeftOut{Severity::kNote, "film_grain_left_out",
                                           R"("{path}" is scored without its film grain)"};
inline constexpr Message kFilmGrainStays{
    Severity::kError, "film_grain_stays",
    R"(--no_film_grain: "{path}" is decoded by {decoder}, which always adds the grain; use an FFmpeg with libdav1d)",
    std::errc::not_supported};
inline constexpr Message kFilmGrainOnGpu{
    Severity::kError, "gpu_cannot_decode",
    R"("{path}", frame {frame}: film grain starts here, which the GPU does not add; give --hwdec off)"};
inline constexpr Message kGpuCannotDecode{
    Severity::kError, "gpu_cannot_decode",
    R"("{path}" cannot be decoded on the GPU: {reason}; give --hwdec off)", std::errc::not_supported};
inline constexpr Message kDecodedInSoftware{
    Severity::kNote, "decoded_in_software",
    R"("{path}" is decoded in software, and not on the GPU: {reason})"};
inline constexpr Message kDecodedOnGpu{
    Severity::kNote, "decoded_on_gpu",
    R"("{path}" is decoded on the GPU, which may miss damage inside a picture that --hwdec off would report)"};

// These messages are about frames that are missing, or that differ from the first.

inline constexpr Message kNoFrames{Severity::kError, "no_frames", R"("{path}" has no frames)"};
inline constexpr Message kPipeRewound{
    Severity::kError, "beyond_pipe_window",
    R"(the pictures show that reading must go back to frame {frame} of "{path}", but that pipe has moved )"
    "past it. Give a file in its place, or state the difference in advance: --align for a shift, --crop_ref "
    "for a crop, or the --color flags for a colour tag. Give --as_is to score the frames as they come"};
inline constexpr Message kTurnsInterlaced{
    Severity::kWarning, "interlaced",
    R"("{path}" turns interlaced at frame {frame}; whole frames are scored)"};
inline constexpr Message kFormatChanges{
    Severity::kError, "format_changes",
    R"("{path}" changes from {from} to {to} at frame {frame}; score its parts one by one, with --frame_cnt, )"
    "--frame_skip_ref and --frame_skip_dist"};
inline constexpr Message kChangeConverted{
    Severity::kNote, "format_change_converted",
    R"("{path}" changes from {from} to {to} at frame {frame}, and is converted to {format})"};
inline constexpr Message kTransferChanges{
    Severity::kError, "format_changes",
    R"("{path}" changes between SDR and HDR at frame {frame}; score its parts one by one, with --frame_cnt, --frame_skip_ref and --frame_skip_dist)"};

}  // namespace lockstep::video

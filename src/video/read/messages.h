// All that the readers of videos say. docs/messages.md explains each warning.
#pragma once

#include "core/message.h"

namespace lockstep::video {

// Opening a file.

inline constexpr Message kUrl{Severity::kError, "url",
                              R"("{url}" is a URL, and only local files are read; download it first)"};
inline constexpr Message kClosedInput{
    Severity::kError, "closed_standard_input",
    R"("{path}" names standard input, which is closed; pipe a video in, or name a file)",
    std::errc::bad_file_descriptor};
inline constexpr Message kPipeNamedTwice{
    Severity::kError, "pipe_named_twice",
    R"("{path}" is a pipe that is named twice; each input needs its own)"};
inline constexpr Message kInputNamedTwice{Severity::kError, "pipe_named_twice",
                                          "only one input can be standard input"};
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
    R"(the {container} header of "{path}" is damaged: {reason}. Get a sound copy)"};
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
    R"("{path}" is {codec} video, for which this FFmpeg has no decoder; install one that has, or make Y4M first)",
    std::errc::not_supported};
inline constexpr Message kPipeStalled{
    Severity::kNote, "pipe_stalled",
    R"(waiting for "{path}" while "{other}" is {mebibytes} MiB ahead; a program that writes both must )"
    "alternate between them"};

// Choosing among the videos of a file.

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

// Raw video and Y4M.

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
    "with "
    "--frame_cnt and --as_is"};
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

// Decoding.

inline constexpr Message kBadSegment{
    Severity::kError, "bad_segment",
    R"("{playlist}" names "{segment}", which {problem}. Get a sound copy, or score the rest with )"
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
    R"("{path}", frame {frame}: damaged or cut short: {cause}. Get a sound copy, or score it as it is with )"
    "--allow_decode_errors"};
inline constexpr Message kDamageAllowed{Severity::kWarning, "damage_allowed",
                                        R"("{path}", frame {frame}: damaged or cut short: {cause})"};
inline constexpr Message kMoreDamageAllowed{Severity::kWarning, "more_damage_allowed",
                                            R"(further damaged frames of "{path}" are not listed)"};
inline constexpr Message kLeadingFrames{
    Severity::kWarning, "frames_before_key_frame",
    R"("{path}" starts with {frames} frames before its first key frame, which are left out)"};
inline constexpr Message kTurnedUpright{Severity::kNote, "turned_upright",
                                        R"("{path}" is shown as its tags say: {filters})"};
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
    R"("{path}" is decoded on the GPU, which notices holes and lost packets but no other damage inside a )"
    "picture; --hwdec off does"};

// Pairing.

inline constexpr Message kNoFrames{Severity::kError, "no_frames", R"("{path}" has no frames)"};
inline constexpr Message kAllSkipped{Severity::kError, "no_frames",
                                     R"("{path}" has only {frames} frames, so skipping {skip} leaves none)"};
inline constexpr Message kLengthsDiffer{
    Severity::kError, "lengths_differ",
    R"(the lengths differ: "{shorter}" has {frames} and "{longer}" has {other_frames}; give --shortest to )"
    "score the frames that both have"};
// Scripts look for these very words of libvmaf.
inline constexpr Message kEndedEarly{Severity::kWarning, "ended_early",
                                     R"("{shorter}" ended before "{longer}".)"};
inline constexpr Message kCommonFramesScored{
    Severity::kNote, "common_frames_scored",
    R"("{shorter}" ended before "{longer}"; the first {pairs} pairs are scored)"};
inline constexpr Message kDamageBeyondEnd{Severity::kWarning, "damage_beyond_last_pair",
                                          "beyond the last pair: {problem}"};
inline constexpr Message kRatesDiffer{
    Severity::kWarning, "rates_differ",
    R"(the frame rates differ: "{reference}" has {reference_rate:g} and "{distorted}" has {distorted_rate:g}; )"
    "frames are paired by order"};
inline constexpr Message kRetimed{
    Severity::kWarning, "retimed",
    "{times}. Both have {frames}, so they are paired by order, as a retimed copy"};
inline constexpr Message kPairedByTime{
    Severity::kWarning, "paired_by_time",
    R"("{path}" is paired by time: {skipped} of the reference skipped, {repeated} repeated. Dropped frames are )"
    "not penalised, and repeats lower the motion feature and so the score"};
inline constexpr Message kTimesDifferInPipe{
    Severity::kError, "times_differ",
    R"({times}, and "{path}" cannot seek to find out why; say how frames belong together with --pair order or )"
    "--pair time"};
inline constexpr Message kTimesDiffer{
    Severity::kError, "times_differ",
    "{times}. They differ in frames ({reference_frames} and {distorted_frames}) and in duration "
    "({reference_seconds:.3f} s and {distorted_seconds:.3f} s); say how frames belong together with --pair "
    "order "
    "or --pair time"};
inline constexpr Message kNoTimes{Severity::kError, "no_times",
                                  R"(--pair time: the frames of "{path}" have no times)"};
inline constexpr Message kTimeGoesBack{
    Severity::kError, "time_goes_back",
    R"("{path}", frame {frame}: its time goes backwards, so it cannot be paired by time; give --pair order)"};
inline constexpr Message kPairsDiverge{
    Severity::kError, "pairs_diverge",
    R"("{path}", frame {frame}: it needs another frame of the reference than "{other}" does, though their )"
    "packets have the same times; score it in a run of its own"};
inline constexpr Message kMisaligned{
    Severity::kWarning, "misaligned",
    R"(the videos look misaligned: from frame {frame} on, "{distorted}" is {shift} {direction} "{reference}". )"
    "--frame_skip_{side} {skip} lines that part up, and --align follows every such shift"};
inline constexpr Message kShowsLaterFrames{
    Severity::kWarning, "misaligned",
    R"(the videos look misaligned: "{distorted}" shows later frames of "{reference}" than its times say, as )"
    "after FFmpeg's fps filter. --align pairs each with the frame that it shows"};
inline constexpr Message kAligned{
    Severity::kNote, "aligned",
    R"(--align: at frame {frame}, {frames} of "{path}" left out, which "{other}" lacks)"};

// Shape.

inline constexpr Message kLooksCropped{Severity::kError, "looks_cropped",
                                       "{sizes}, so one looks cropped or padded; give --crop to cut the "
                                       "larger to size, or --scaler bicubic to stretch"};
inline constexpr Message kShapesDiffer{Severity::kWarning, "shapes_differ",
                                       "{sizes}, and their shapes differ ({reference_shape:.3f}:1 and "
                                       "{distorted_shape:.3f}:1); was one cropped?"};
inline constexpr Message kDistortedLarger{
    Severity::kWarning, "distorted_larger",
    "{sizes}: the distorted video is the larger; are -r and -d swapped?"};
inline constexpr Message kNothingToCrop{
    Severity::kNote, "nothing_to_crop",
    "{sizes}, so --crop is ignored; it cuts only bars or padding in one direction"};
inline constexpr Message kBadCropOffset{
    Severity::kError, "invalid_crop_offset",
    R"(--crop_offset {offset} does not fit "{path}"; it must be a multiple of {step} from 0 to {most})"};
inline constexpr Message kCropped{
    Severity::kNote, "cropped",
    R"("{path}" is cropped from {from_width}x{from_height} to {width}x{height}, starting {offset} samples from )"
    "the {edge} (--crop_offset)"};
inline constexpr Message kScaled{
    Severity::kNote, "scaled",
    R"("{path}" is scaled from {from_width}x{from_height} to {width}x{height} with {scaler})"};
inline constexpr Message kOneInterlaced{
    Severity::kError, "needs_deinterlacing",
    R"("{path}" is interlaced and "{other}" is not. Give --deinterlace, or correct its tag with FFmpeg's -vf )"
    "setfield=prog"};
inline constexpr Message kInterlacedAndScaled{
    Severity::kError, "needs_deinterlacing",
    R"("{path}" is interlaced, and scaling would mix its fields; give --deinterlace)"};
inline constexpr Message kInterlaced{
    Severity::kWarning, "interlaced",
    R"("{path}" is interlaced; whole frames are scored, and the models were made for progressive video)"};
inline constexpr Message kTurnsInterlaced{
    Severity::kWarning, "interlaced",
    R"("{path}" turns interlaced at frame {frame}; whole frames are scored)"};
inline constexpr Message kDeinterlaced{Severity::kNote, "deinterlaced",
                                       R"("{path}" is deinterlaced with bwdif, to one picture per {unit})"};
inline constexpr Message kFormatChanges{
    Severity::kError, "format_changes",
    R"("{path}" changes from {from} to {to} at frame {frame}; score its parts one by one, with --frame_cnt and )"
    "--frame_skip_*"};
inline constexpr Message kChangeConverted{
    Severity::kNote, "format_change_converted",
    R"("{path}" changes from {from} to {to} at frame {frame}, and is converted to {format})"};

// Colour.

inline constexpr Message kTransferAssumed{
    Severity::kWarning, "transfer_assumed",
    R"("{path}" is HDR ({transfer}) and "{other}" has no transfer tag; it is taken to be the same)"};
inline constexpr Message kTransfersDiffer{
    Severity::kError, "transfers_differ",
    R"("{path}" is HDR ({transfer}) and "{other}" is {other_kind}; nothing is tone-mapped, so convert one first )"
    "or correct its tags"};
inline constexpr Message kTransferChanges{
    Severity::kError, "format_changes",
    R"("{path}" changes between SDR and HDR at frame {frame}; score its parts one by one)"};
inline constexpr Message kRangesDiffer{
    Severity::kWarning, "ranges_differ",
    R"("{full}" is tagged as full range and "{limited}" is limited range; the samples are compared as they are, )"
    "so convert one first unless the tag is wrong"};
inline constexpr Message kRangeAssumed{
    Severity::kWarning, "range_assumed",
    R"("{path}" is raw video, and is taken to be limited range although the other video is full range; Y4M can )"
    "carry the tag"};
inline constexpr Message kMatrixAssumed{
    Severity::kWarning, "matrix_assumed",
    R"("{path}" has no matrix tag, so BT.601 is assumed, as FFmpeg does)"};
inline constexpr Message kUnknownMatrix{
    Severity::kError, "unsupported_matrix",
    R"("{path}" has the matrix {matrix}, to and from which nothing is converted; give both videos one matrix first)"};
inline constexpr Message kRgbConverted{
    Severity::kNote, "rgb_converted",
    R"("{path}" is converted from RGB with the matrix {matrix}, to {range} range)"};
inline constexpr Message kRangeConverted{Severity::kNote, "range_converted",
                                         R"("{path}" is converted from {from} to {to} range)"};
inline constexpr Message kMatrixConverted{Severity::kNote, "matrix_converted",
                                          R"("{path}" is converted from the matrix {from} to {to})"};
inline constexpr Message kChromaConverted{Severity::kNote, "chroma_converted",
                                          R"("{path}" is converted from {from} to {to})"};
inline constexpr Message kDepthConverted{Severity::kNote, "depth_converted",
                                         R"("{path}" is converted from {from} to {to} bits {method})"};

}  // namespace lockstep::video

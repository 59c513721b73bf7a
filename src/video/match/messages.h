// These are the messages about matching two videos. docs/messages.md explains each warning.
#pragma once

#include "core/message.h"

namespace lockstep::video {

// These messages are about time.

inline constexpr Message kAllSkipped{
    Severity::kError, "no_frames",
    R"("{path}" has only {frames} frames, so skipping {skip} leaves none; give a smaller --frame_skip_ref or --frame_skip_dist)"};
inline constexpr Message kLengthsDiffer{
    Severity::kError, "lengths_differ",
    R"(the lengths differ: "{shorter}" has {frames} and "{longer}" has {other_frames}; give --shortest to )"
    "score the frames that both have"};
inline constexpr Message kTooManyMissing{
    Severity::kError, "too_many_frames_missing",
    R"("{path}" lacks {frames} frames of "{reference}" in all, the first of them frame {first}, and at most )"
    "{allowed} may be missing; give --shortest to score the frames that both show"};
// This is libvmaf's exact wording, which scripts look for.
inline constexpr Message kEndedEarly{Severity::kWarning, "ended_early",
                                     R"("{shorter}" ended before "{longer}".)"};
inline constexpr Message kCommonFramesScored{
    Severity::kNote, "common_frames_scored",
    R"("{shorter}" ended before "{longer}"; the first {pairs} pairs are scored)"};
inline constexpr Message kDamageBeyondEnd{Severity::kWarning, "damage_beyond_last_pair",
                                          "beyond the last pair: {problem}"};
inline constexpr Message kIndexing{
    Severity::kNote, "indexing",
    R"(reading all of "{path}" and of the reference, to see which frames belong together; scoring goes on after that)"};
inline constexpr Message kRetimed{
    Severity::kNote, "retimed",
    R"(the frames of "{path}" have other times than those of "{reference}", and are paired by order)"};
inline constexpr Message kRateConverted{
    Severity::kNote, "rate_converted",
    R"("{path}" has {rate:.4g} frames a second and the reference {reference_rate:.4g}; each frame is paired with )"
    "the one that it shows. Skipped frames are not penalised, and repeats lower the motion feature"};
inline constexpr Message kRatePairedByTime{
    Severity::kNote, "rate_converted",
    R"("{path}" has {rate:.4g} frames a second and the reference {reference_rate:.4g}; frames are paired by their )"
    "times, which may not be the pictures that they show. Without --as_is and --pair, the pictures decide"};
inline constexpr Message kRateInferred{
    Severity::kNote, "rate_converted",
    R"("{path}" has {frames} frames for the reference's {reference_frames}, at another rate; each frame is paired )"
    "with the one that it shows"};
inline constexpr Message kFramesLeftOut{Severity::kNote, "frames_left_out",
                                        R"(left out of "{path}", as not in the reference: {frames})"};
inline constexpr Message kFramesMissing{Severity::kNote, "frames_missing",
                                        R"(missing from "{path}", and not scored: the reference's {frames})"};
inline constexpr Message kFrozen{Severity::kNote, "frozen",
                                 R"("{path}" is frozen for {frames}; the freeze is scored)"};
inline constexpr Message kFramesReplaced{
    Severity::kNote, "frames_replaced",
    R"("{path}" shows black or something else in place of the reference for {frames}; that is scored)"};
inline constexpr Message kMoreFindings{
    Severity::kNote, "more_findings",
    R"("{path}" has {count} more findings of the kind {kind}; --summary lists all)"};
inline constexpr Message kWeakShift{
    Severity::kWarning, "misaligned",
    R"(from frame {frame} on, "{path}" may be {shift} {direction} the reference, but the pictures do not prove it, )"
    "so the frames are scored unshifted; give --align to correct the shift on this weaker evidence"};
inline constexpr Message kSkipsMisalign{
    Severity::kWarning, "misaligned",
    R"("{path}" matches the reference frame for frame, and the unequal skips shift it by {shift}. It is scored with that shift, )"
    "as libvmaf does; give equal skips, or --align, to pair the frames that belong together"};
inline constexpr Message kUnrelated{
    Severity::kError, "unrelated",
    R"("{path}" does not show what "{reference}" does, at any offset up to ten minutes. Check that these are the )"
    "right files, or give --as_is to score them all the same"};
inline constexpr Message kUnrelatedScored{
    Severity::kWarning, "unrelated",
    R"("{path}" does not show what "{reference}" does, at any offset up to ten minutes; they are scored in order)"};
inline constexpr Message kBeyondPipeWindow{
    Severity::kError, "beyond_pipe_window",
    R"("{path}" stops matching "{reference}" near frame {frame}, and a pipe is aligned only within {window} )"
    "frames. Give files in place of pipes, or --as_is to score the frames as they come"};
inline constexpr Message kTooLongToAlign{
    Severity::kError, "too_long_to_align",
    R"("{path}" must be aligned, and has more than the limit of {limit} frames for that. Score it in parts with )"
    "--frame_skip_ref, --frame_skip_dist and --frame_cnt, or give --pair order"};
inline constexpr Message kMatchTooLong{
    Severity::kError, "match_of_other_videos",
    R"("{path}" ends after {frames} frames, but more frames of it were paired earlier. Either it has changed during the run, or )"
    "--match_from names a chunk of other videos"};
inline constexpr Message kNoTimes{
    Severity::kError, "no_times",
    R"({flag}: the frames of "{path}" have no times. Count in frames instead of seconds, and leave out --pair time)"};
inline constexpr Message kTimeGoesBack{
    Severity::kError, "time_goes_back",
    R"("{path}", frame {frame}: its time goes backwards, so it cannot be paired by time; give --pair order)"};
inline constexpr Message kTimesDifferInPipe{
    Severity::kError, "times_differ",
    R"(the times of "{path}" and "{reference}" differ from frame {frame} on, and a pipe cannot be searched for )"
    "the reason; say how frames belong together with --pair order or --pair time"};

// These messages are about size, orientation and interlacing.

inline constexpr Message kShapesDiffer{
    Severity::kError, "shapes_differ",
    "{sizes}, and neither scaling nor cropping makes their pictures fit. Say which parts show the same with "
    "--crop_ref WxH+X+Y and --crop_dist WxH+X+Y, or give --as_is to stretch one to the other"};
inline constexpr Message kShapeUnseen{
    Severity::kError, "beyond_pipe_window",
    R"(the sizes of "{path}" and "{reference}" may differ by cropping or by scaling, and the first {window} frames )"
    "of a pipe are too blank to tell. Give files instead of pipes, or name the part that both show with "
    "--crop_ref WxH+X+Y (the reference's whole size if the video was only scaled)"};
inline constexpr Message kPictureLost{
    Severity::kError, "picture_cropped",
    R"("{path}" shows only the part {window} of "{reference}", so more than black bars was cropped; give )"
    "--crop to score that part, or --crop_ref {window}"};
inline constexpr Message kTurned{
    Severity::kError, "turned",
    R"("{path}" is {how} against "{reference}", as when a rotation tag is lost. Turn it back first, with )"
    "FFmpeg's -vf {filters}, or give --as_is to score it as it is"};
inline constexpr Message kDistortedLarger{Severity::kError, "distorted_larger",
                                          "{sizes}: the distorted video is the larger. Are -r and -d "
                                          "swapped? If not, give --scaler bicubic to scale "
                                          "it down, or --display WxH to scale both"};
inline constexpr Message kBadCropOffset{
    Severity::kError, "invalid_crop_offset",
    R"(--crop_offset {offset} does not fit "{path}"; it must be a multiple of {step} from 0 to {most})"};
inline constexpr Message kCropOutside{
    Severity::kError, "invalid_crop",
    R"({flag} {window} reaches beyond "{path}", which is {width}x{height}; give a WxH+X+Y that lies inside it)"};
inline constexpr Message kCropped{
    Severity::kNote, "cropped",
    R"("{path}" is cropped from {from_width}x{from_height} to {width}x{height}+{left}+{top}, the part that both )"
    "videos show"};
inline constexpr Message kScaled{
    Severity::kNote, "scaled",
    R"("{path}" is scaled from {from_width}x{from_height} to {width}x{height} with {scaler})"};
inline constexpr Message kPictureShifted{
    Severity::kNote, "picture_shifted",
    R"(the picture of "{path}" is shifted by {right} to the right and {down} down, in samples; that is scored, and )"
    "--crop_ref with --crop_dist can undo it"};
inline constexpr Message kOneInterlaced{
    Severity::kError, "needs_deinterlacing",
    R"("{path}" is interlaced, and "{other}" is progressive and does not hold both of its fields. Give )"
    "--deinterlace, or --as_is to score whole frames"};
inline constexpr Message kInterlacedAndScaled{
    Severity::kError, "needs_deinterlacing",
    R"("{path}" is interlaced, and scaling would mix its fields; give --deinterlace)"};
inline constexpr Message kTelecined{
    Severity::kError, "needs_deinterlacing",
    R"("{path}" has hard telecine (3:2 pulldown), and "{other}" has the film's own frames; give --deinterlace )"
    "to undo it"};
inline constexpr Message kInterlaced{
    Severity::kWarning, "interlaced",
    R"("{path}" is interlaced; whole frames are scored, and the models were made for progressive video. Give --deinterlace to deinterlace it first)"};
inline constexpr Message kInterlacingTagLost{
    Severity::kNote, "interlacing_tags_differ",
    R"("{path}" is tagged as interlaced and "{other}" is not; whole frames are scored)"};
inline constexpr Message kDeinterlaced{Severity::kNote, "deinterlaced",
                                       R"("{path}" is deinterlaced with bwdif, to one picture per {unit})"};
inline constexpr Message kTelecineUndone{
    Severity::kNote, "telecine_undone", R"(the telecine of "{path}" is undone with fieldmatch and decimate)"};

// These messages are about colour.

inline constexpr Message kTransferAssumed{
    Severity::kWarning, "transfer_assumed",
    R"("{path}" is HDR ({transfer}) and "{other}" has no transfer tag; it is taken to be the same. If it is not, give its transfer with --color_trc_ref or --color_trc_dist)"};
inline constexpr Message kTransfersDiffer{
    Severity::kError, "transfers_differ",
    R"("{path}" is HDR ({transfer}) and "{other}" is {other_kind}; nothing is tone-mapped, so convert one first )"
    "or correct its tags with --color_trc_ref or --color_trc_dist"};
inline constexpr Message kRangeInferred{
    Severity::kWarning, "range_inferred",
    R"("{path}" has no range tag, and its pictures are full range. It is scored as full range, but players will show it with )"
    "too much contrast. Tag the video, or state its range with --color_range_{side} full or limited"};
inline constexpr Message kMatrixInferred{
    Severity::kWarning, "matrix_inferred",
    R"("{path}" has no matrix tag, and its pictures have the matrix {matrix}. It is scored with that matrix, but players may show )"
    "it in wrong colours. Tag the video, or state its matrix with --color_matrix_{side} NAME"};
inline constexpr Message kRangeContradicted{
    Severity::kError, "range_contradicted",
    R"("{path}" is said to be {stated} range, but against the other video its pictures are {shown} range. Give )"
    "--color_range_{side} {shown} to correct that, or --as_is to score it as players show it"};
inline constexpr Message kMatrixContradicted{
    Severity::kError, "matrix_contradicted",
    R"("{path}" is said to have the matrix {stated}, but against the other video its pictures have {shown}. Give )"
    "--color_matrix_{side} {shown} to correct that, or --as_is to score it as players show it"};
inline constexpr Message kLostColour{
    Severity::kNote, "colour_lost",
    R"("{path}" is grey where the reference has colour, for {frames}; metrics of luma alone do not see that)"};
inline constexpr Message kMatrixAssumed{
    Severity::kNote, "matrix_assumed",
    R"("{path}" has no matrix tag, so BT.601 is assumed, as FFmpeg does; --color_matrix_ref or --color_matrix_dist names another)"};
inline constexpr Message kUnknownMatrix{
    Severity::kError, "unsupported_matrix",
    R"("{path}" has the matrix {matrix}, which Lockstep cannot convert; convert both videos to the same matrix first)"};
inline constexpr Message kChannelsSwapped{
    Severity::kError, "channels_swapped",
    R"("{path}" is "{reference}" with red and blue swapped. One of them is BGR, as from OpenCV; give that one as )"
    R"(rgb(frames, order="BGR"))"};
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

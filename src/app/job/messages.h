// These are a job's messages. docs/messages.md explains each warning.
#pragma once

#include "core/message.h"

namespace lockstep::job {

inline constexpr Message kModelNameTaken{Severity::kError, "model_name_taken",
                                         R"(two models are named "{name}"; give one of them :name=ANOTHER)"};
inline constexpr Message kUnusedOverload{
    Severity::kError, "unused_overload",
    R"(the model {model} reads no metric "{metric}", so options for it would do nothing; the nearest that it )"
    "reads is {nearest}"};
inline constexpr Message kNoTransform{Severity::kError, "no_transform",
                                      "the model {model} has no transform, so enable_transform would do "
                                      "nothing; leave it out, or choose a model "
                                      "that has one, such as vmaf_v0.6.1"};
inline constexpr Message kUndefinedScore{
    Severity::kError, "undefined_score",
    R"("{path}", frame {frame}: the model {model} has no score, since {features} is not a finite number. Check )"
    "the options of that metric; -n writes its values without the model's",
    std::errc::argument_out_of_domain};
inline constexpr Message kNothingComputed{
    Severity::kWarning, "nothing_computed",
    "nothing is computed: --no_prediction needs a --feature or a --model"};
inline constexpr Message kModelChosen{Severity::kNote, "model_chosen",
                                      "{reason}: {version} suits {width}x{height} at {rate}"};
inline constexpr Message kEncodeSize{Severity::kNote, "encode_size",
                                     R"(CAMBI analyses "{path}" at {width}x{height})"};
inline constexpr Message kEncodeDepth{Severity::kNote, "encode_depth",
                                      R"(CAMBI takes "{path}" as {depth}-bit)"};

inline constexpr Message kHdrModelMissing{
    Severity::kError, "hdr_model_missing",
    R"("{path}" is PQ video, and its model {version} is not built in. Copy {version}.json from the folders )"
    "model/hdr_vmaf_* of https://github.com/Netflix/vmaf into a folder, and name that folder in the "
    "environment variable VMAF_MODELS. Or give -m version=vmaf_v0.6.1 for the SDR model, which is not "
    "calibrated for it"};
inline constexpr Message kNoModelForHlg{
    Severity::kError, "no_model_for_hlg",
    R"("{path}" is HLG video, for which there is no model. Give -m version=vmaf_v0.6.1 for the SDR model, which )"
    "is not calibrated for it; -n --feature cvvdp for a metric that is; or, if the tag is wrong, "
    "--color_trc_ref bt709 --color_trc_dist bt709"};
inline constexpr Message kHdrModelOnSdr{
    Severity::kError, "hdr_model_on_sdr",
    R"("{path}" is tagged as SDR ({transfer}), and the model is for HDR. Choose an SDR model, or give )"
    "--color_trc_{side} pq if the tag is wrong, or --color_trc_{side} bt709 to convert it all the same"};
inline constexpr Message kSdrModelOnHdr{
    Severity::kWarning, "sdr_model_on_hdr",
    R"("{path}" is {transfer} video, and the SDR model {model} is not calibrated for it, so its scores may mislead)"};
inline constexpr Message kTransfersDiffer{
    Severity::kError, "transfers_differ",
    R"("{reference}" has the transfer {reference_transfer} and "{distorted}" has {distorted_transfer}; nothing )"
    "is tone-mapped, so convert one first, or correct a wrong tag with --color_trc_ref or --color_trc_dist"};
inline constexpr Message kMetricRefusesHdr{
    Severity::kError, "metric_not_for_hdr",
    R"("{path}" is {transfer} video, and {metric} is made for SDR; use cvvdp, or give --as_is to run it all the same)"};
inline constexpr Message kMetricLacksMatrix{
    Severity::kError, "unsupported_matrix",
    R"("{path}" has the matrix {matrix}, and {metric} knows only BT.709 and BT.601; choose one with )"
    "--feature {metric}:yuv_matrix=N"};
inline constexpr Message kDisplayLacksMatrix{
    Severity::kError, "unsupported_matrix",
    R"("{path}" has the matrix {matrix}, and cvvdp knows only BT.709, BT.601 and BT.2020; choose one with --feature cvvdp:matrix=NAME)"};
inline constexpr Message kDisplayHasOtherCurve{
    Severity::kWarning, "display_has_other_curve",
    R"("{path}" is {transfer} video, but cvvdp's display {display} shows it as {shown}; leave the option out to get one that fits)"};
inline constexpr Message kOptionContradictsTag{
    Severity::kWarning, "option_contradicts_tag",
    R"("{path}" has {tag}, but {metric}:{option}={value} says otherwise; leave the option out to follow the video)"};
inline constexpr Message kTagIgnored{
    Severity::kWarning, "colour_tag_ignored",
    R"("{path}" has the {tag} {value}, but {metric} shows it as {assumed}; convert both videos first to score their true colours)"};
inline constexpr Message kRateVaries{
    Severity::kWarning, "frame_rate_varies",
    R"(the frame rate of "{path}" varies, and cvvdp takes its mean of {rate:.5g} throughout; choose another with --feature cvvdp:frame_rate=N)"};
inline constexpr Message kRateOutOfRange{
    Severity::kError, "frame_rate_out_of_range",
    R"("{path}" has {rate:.5g} frames a second, and cvvdp takes {least} to {most}; give the rate at which it will be shown, with --feature cvvdp:frame_rate=N)"};
inline constexpr Message kDefaultModelLeftOut{
    Severity::kNote, "default_model_left_out",
    R"("{path}" is HDR video, and no VMAF model for it can run beside {metric}, so no VMAF score is computed; for that, run again without the metric)"};
inline constexpr Message kModelConverts{
    Severity::kNote, "model_converts",
    "the model converts both videos to {format}, {colours}; every metric sees those pictures"};

inline constexpr Message kMatchWithoutChunk{
    Severity::kError, "match_without_chunk",
    "--match_from is for chunks, and needs --chunk FILE; a whole run finds its match by itself"};
inline constexpr Message kStreamedTooSoon{
    Severity::kError, "streamed_too_soon",
    R"(the pictures of "{path}" show that its pairs from frame {frame} on are wrong, and their scores have been )"
    "streamed already. Run it again with --align, and with flags for any crop or colour that is named above; "
    "or without --jsonl"};

// These messages are about devices and sessions.

inline constexpr Message kNoHardwareDecoders{Severity::kError, "gpu_cannot_decode",
                                             "--hwdec on needs a GPU with the cuda or the vulkan back end; "
                                             "choose one with --backend, or leave the flag out"};
inline constexpr Message kSessionsOutOfRange{Severity::kError, "sessions_out_of_range",
                                             "--sessions {given}: give 1 to {most}, or leave the flag out"};
inline constexpr Message kOneSession{Severity::kNote, "one_session",
                                     "the videos are read in one session, on one device, since {reason}"};

}  // namespace lockstep::job

// These are the package's messages about the samples of arrays.
#pragma once

#include "core/message.h"

namespace lockstep::python {

inline constexpr Message kRgbClipped{
    Severity::kWarning, "rgb_clipped",
    "{count} samples of {video} ({percent:.3g}%) lay outside {low:g} to {high:g}, and were clipped. If that "
    "is not their range, give rgb() another data_range; if it is, clamp them first"};
inline constexpr Message kRgbMostlyClipped{Severity::kError, "samples_out_of_range",
                                           "{percent:.3g}% of the samples of {video} lie outside {low:g} to "
                                           "{high:g}; give rgb() their real data_range, and undo "
                                           "any normalisation by a mean and a deviation first"};
inline constexpr Message kRgbNeverNegative{
    Severity::kWarning, "range_unused",
    "no sample of {video} is below 0, although black is {low:g}. Unless the video is that bright, give rgb() "
    "data_range={high:g}"};
inline constexpr Message kRgbUndefined{
    Severity::kError, "samples_undefined",
    "{video}, frame {frame}: {count} samples are NaN or infinite, so there is no picture to score"};
inline constexpr Message kRgbOutOfRange{Severity::kError, "samples_out_of_range",
                                        "{video}, frame {frame}: {count} samples lie outside 0 to {high:g}; "
                                        "give rgb() their real bitdepth, or clamp "
                                        "them"};
inline constexpr Message kRgbRangeUnused{
    Severity::kError, "range_unused",
    "no sample of {video} is above {limit}, although white is {high:g}; give rgb() {remedy}. If the video is "
    "really that dark, give as_is=True"};
inline constexpr Message kRgbAsYuv{
    Severity::kError, "rgb_as_yuv",
    "the three planes of {video} show the same picture, so they are RGB, but a tuple is read as YUV; give "
    "lockstep_vmaf.rgb((r, g, b)). If they are YUV, give lockstep_vmaf.yuv((y, u, v))"};
inline constexpr Message kStackedPlanes{
    Severity::kError, "stacked_planes",
    "the rows of {video} from {height} on are chroma, as in a stacked {packing} frame; give its luma, "
    "lockstep_vmaf.luma(frames[..., :{height}, :]), or PyAV's frames themselves. If all rows are luma, give "
    "lockstep_vmaf.luma(frames)"};
inline constexpr Message kDepthUnused{Severity::kError, "range_unused",
                                      "the samples of {video} fit {used} bits, so bitdepth={depth} would "
                                      "make it nearly black; give {remedy}. If "
                                      "the video is really that dark, give as_is=True"};
inline constexpr Message kDepthDoubtful{
    Severity::kWarning, "dark_or_shallow",
    "the samples of {video} fit {used} bits, so with bitdepth={depth} it is very dark. If it has only {used} "
    "bits, give {remedy}; if it is really that dark, give as_is=True"};

}  // namespace lockstep::python

#include "app/job/input_flags.h"

#include <vector>

namespace lockstep::job {

std::span<const InputFlag> input_flags() {
  using enum FlagOrigin;
  using enum InputFlag::Scope;
  using Settings = video::InputSettings;
  static const std::vector<InputFlag> flags{
      {"frame_cnt", "N", "stop after N pairs of frames, or after a time such as 12.5s or 1:02:03",
       &Settings::limit},
      {"frame_skip_ref", "N", "discard the first N frames of the reference, or those before a time",
       &Settings::skip_reference},
      {"frame_skip_dist", "N", "the same for the distorted video", &Settings::skip_distorted},
      {"stream_ref", "N",
       "which of the reference's video streams, from 0 (default: the one that ffmpeg takes)",
       &Settings::stream_reference, kVersion02, kAccess},
      {"stream_dist", "N", "the same for the distorted video", &Settings::stream_distorted, kVersion02,
       kAccess},
      {"playlist_root", "DIR", "let playlists name files in this folder too, and not only in their own",
       &Settings::playlist_root, kVersion02, kAccess},
      {"pair", "RULE", "pair frames by order or by time alone (default: auto, by what the pictures show)",
       &Settings::pairing, kVersion01},
      {"align", "", "expect shifts in time: search at once, and follow weaker evidence", &Settings::align,
       kVersion01},
      {"shortest", "", "score the frames that both videos show, however many are missing",
       &Settings::shortest, kVersion01},
      {"scaler", "FLAGS",
       "of libswscale, such as lanczos+accurate_rnd+bitexact (default: bicubic+accurate_rnd+bitexact)",
       &Settings::scaler, kVersion01},
      {"display", "WxH", "scale both videos to this size", &Settings::display, kVersion01},
      {"crop", "", "the sizes differ by cropping, and not by scaling; the pictures say where",
       &Settings::crop, kVersion01},
      {"crop_offset", "N", "crop from N samples below the top, or right of the left edge",
       &Settings::crop_offset, kVersion01},
      {"crop_ref", "WxH+X+Y", "score only this part of the reference", &Settings::crop_reference, kVersion02},
      {"crop_dist", "WxH+X+Y", "the same for the distorted video", &Settings::crop_distorted, kVersion02},
      {"deinterlace", "", "deinterlace interlaced videos first, and undo a telecine", &Settings::deinterlace,
       kVersion01},
      {"as_is", "", "judge nothing by the pictures: not time, shape, colour or the raw flags",
       &Settings::as_is, kVersion02},
      {"no_film_grain", "", "decode without synthetic film grain", &Settings::no_film_grain, kVersion02},
      {"allow_decode_errors", "", "score damaged frames, and list them", &Settings::allow_decode_errors,
       kVersion01},
      {"hwdec", "WHEN", "decode on the GPU: auto, on or off (default: auto)", &Settings::hardware_decoding,
       kVersion01, kAccess},
      {"sessions", "N",
       "read and score N segments at once on each device (default: one for each decoder of a GPU)",
       &Settings::sessions, kVersion02, kAccess},
  };
  return flags;
}

}  // namespace lockstep::job

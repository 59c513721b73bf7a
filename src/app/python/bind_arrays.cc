// Binds the scoring of videos in memory, alone or together with files.
#include <nanobind/stl/optional.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "app/options/command_line.h"
#include "app/python/bindings.h"
#include "app/python/memory_video.h"
#include "app/python/run.h"
#include "core/usage_error.h"
#include "video/match/shape.h"

namespace lockstep::python {
namespace {

// Unless the options say otherwise, frames on a GPU are scored on that GPU.
template <class Videos>
void follow_frames(options::DeviceRequest& device, const Videos& videos) {
  std::optional<int> first;
  for (const auto& video : videos) {
    const std::optional<int> gpu = video.gpu();
    if (first && gpu && gpu != first) {
      fail_usage("{} lies on CUDA device {}, and other frames on {}; keep them on one", video.info().path,
                 *gpu, *first);
    }
    if (gpu) first = gpu;
  }
  if (!first) return;
  if (device.backend == "auto") device.backend = "cuda";
  if (device.backend == "cuda" && !device.index) device.index = first;
}

template <class Videos>
void check_depth_is_used(std::optional<int> depth, const Videos& videos) {
  const auto uses_it = [&](const auto& video) { return video.info().format.depth >= depth.value_or(8); };
  if (std::ranges::none_of(videos, uses_it)) {
    const video::SourceInfo& first = videos.front().info();
    fail_usage("{} has {} bits, and so cannot hold bitdepth={}", first.path, first.format.depth,
               depth.value_or(8));
  }
}

// Reports the warnings about a video's samples. Those of the reference concern all renditions.
void report_sample_warnings(job::Job& job, SampleCheck& check, const std::string& name) {
  const auto renditions = job.renditions();
  const auto own = std::ranges::find_if(renditions, [&](const job::Rendition& rendition) {
    return rendition.video.in_memory() && rendition.video.path == name;
  });
  const bool is_reference = own == renditions.end();
  for (const Diagnostic& warning : check.conclude(is_reference))
    job.report(is_reference ? std::nullopt : std::optional<size_t>(own - renditions.begin()), warning);
}

void check_lengths(const std::deque<MemoryVideo>& videos, const video::InputSettings& input) {
  const ArrayVideo* reference = input.reference.empty() ? videos.front().whole() : nullptr;
  if (reference == nullptr || input.align || input.shortest || !input.limit.empty() ||
      !input.skip_reference.empty() || !input.skip_distorted.empty())
    return;
  for (const MemoryVideo& video : videos) {
    if (video.whole() == nullptr || video.whole()->frames() == reference->frames()) continue;
    fail_usage(
        "the lengths differ: {} has {} frames and {} has {}; give align=True or shortest=True to score the "
        "frames that both show{}",
        reference->name(), reference->frames(), video.info().path, video.whole()->frames(),
        video.whole()->frames() == 1 && videos.size() > 2
            ? ". But a list is a ladder, so give a list of frames as iter(frames)"
            : "");
  }
}

// True if one thread would finish the video sooner than more threads could be started.
bool is_small_clip(const MemoryVideo& video) {
  constexpr int64_t kMostSamples = 1 << 17;
  const Format& format = video.info().format;
  return video.whole() != nullptr &&
         video.whole()->frames() <= kMostSamples / (int64_t{format.width} * format.height);
}

// `given` starts with the reference. Each item is a path or an argument for MemoryVideo, and at least one is
// not a path.
Run score_videos(const nb::list& words, const nb::list& given, std::optional<int> depth,
                 std::optional<double> frame_rate) {
  options::Arguments arguments = options::parse_options(each_from_python(words));
  video::InputSettings& input = arguments.input;
  input.decoder_module = decoder_module();
  const ArraySettings settings{.depth = depth, .frame_rate = frame_rate, .as_is = input.as_is};
  std::deque<MemoryVideo> videos;
  for (size_t i = 0; i < given.size(); ++i) {
    std::string& path = i == 0 ? input.reference : input.distorted.emplace_back();
    if (nb::isinstance<nb::str>(given[i])) {
      path = from_python(given[i]);
    } else {
      videos.emplace_back(given[i], settings);
    }
  }
  follow_frames(arguments.device, videos);
  check_lengths(videos, input);
  if (videos.size() == given.size()) {
    check_depth_is_used(depth, videos);
    if (!arguments.threads && std::ranges::all_of(videos, is_small_clip)) arguments.threads = 0;
  }

  const job::Hooks hooks = hooks_for(arguments);
  const GilReleased released;
  std::vector<video::Video> supplied;
  supplied.reserve(videos.size());
  for (MemoryVideo& video : videos) supplied.push_back(video.open());
  job::Job job(arguments, hooks, std::move(supplied));
  const job::Outcome outcome = job.run(interruptible());
  for (MemoryVideo& video : videos) report_sample_warnings(job, video.check(), video.info().path);
  return {job, outcome.seconds};
}

// This needs no lock, since the Python class lets only one thread in at a time.
class FrameScorer {
 public:
  FrameScorer(const nb::list& words, std::optional<int> depth, std::optional<double> frame_rate)
      : arguments_(options::parse_options(each_from_python(words))),
        settings_{
            .depth = depth, .frame_rate = frame_rate, .one_frame = true, .as_is = arguments_.input.as_is} {
    // Matching is turned off, since the caller has paired the frames and none can be read again.
    arguments_.input.as_is = true;
    arguments_.input.pairing = video::Pairing::kOrder;
    arguments_.input.decoder_module = decoder_module();
  }

  // If a frame is refused, the scorer stays as it was.
  void push(const nb::list& given) {
    std::deque<Exported> videos;
    for (const nb::handle frames : given) videos.emplace_back(frames, settings_);
    const GilReleased released;
    if (frames_ == 0) start(videos);
    if (videos.size() != streams_.size()) {
      fail_usage("frame {} has {} distorted pictures, and the first had {}", frames_, videos.size() - 1,
                 streams_.size() - 1);
    }
    const ArrayVideo& reference = videos.front().video();
    std::vector<std::vector<video::Frame>> copies;
    for (size_t i = 0; i < videos.size(); ++i) {
      const ArrayVideo& video = videos[i].video();
      if (video.frames() != reference.frames()) {
        fail_usage("{} has {} frames and {} has {}; push as many of each", reference.name(),
                   reference.frames(), video.name(), video.frames());
      }
      copies.push_back(streams_[i].copy(videos[i]));
    }
    for (size_t i = 0; i < videos.size(); ++i) streams_[i].append(std::move(copies[i]));
    for (int64_t frame = 0; frame < reference.frames(); ++frame, ++frames_) job_.value().step();
  }

  Run finish() {
    if (frames_ == 0) fail_usage("no frame was pushed, so there is no score");
    const GilReleased released;
    job::Job& job = job_.value();
    while (job.step()) {
    }
    const job::Outcome outcome = job.finish();
    for (FrameStream& stream : streams_) report_sample_warnings(job, stream.check(), stream.info().path);
    return {job, outcome.seconds};
  }

  void close() {
    const GilReleased released;
    reset();
  }

 private:
  void reset() {
    job_.reset();
    streams_.clear();
    frames_ = 0;
  }

  void start(const std::deque<Exported>& videos) {
    reset();
    std::vector<video::Video> pushed;
    for (const Exported& first : videos) {
      if (!settings_.as_is) check_can_be_scaled(videos.front().info(), first.info());
      pushed.push_back(streams_.emplace_back(first, settings_).video());
    }
    check_depth_is_used(settings_.depth, streams_);
    options::Arguments arguments = arguments_;
    arguments.input.distorted.resize(videos.size() - 1);
    follow_frames(arguments.device, streams_);
    job_.emplace(arguments, hooks_for(arguments), std::move(pushed)).start();
  }

  // The job cannot examine pushed pictures for bars or a crop, so without this check it would stretch any
  // size to any other.
  void check_can_be_scaled(const video::SourceInfo& reference, const video::SourceInfo& distorted) const {
    video::InputSettings checked = arguments_.input;
    checked.as_is = false;
    const video::ShapeRules rules(reference, distorted, checked);
    try {
      rules.check_not_swapped(rules.without_fit());
    } catch (const Error&) {
      fail_usage(
          "{} is {}x{} and {} is {}x{}, and a Scorer only scales a smaller picture of the same shape; crop "
          "them alike, give scaler=\"bicubic\" to stretch it, or give iterators to score(), which finds a "
          "crop",
          reference.path, reference.format.width, reference.format.height, distorted.path,
          distorted.format.width, distorted.format.height);
    }
  }

  options::Arguments arguments_;
  ArraySettings settings_;
  std::deque<FrameStream> streams_;
  // The job reads the streams, so it is declared after them and destroyed first.
  std::optional<job::Job> job_;
  uint32_t frames_ = 0;
};

}  // namespace

void bind_arrays(nb::module_& module) {
  module.def("score_videos", score_videos, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
  nb::class_<FrameScorer>(module, "FrameScorer")
      .def(nb::init<const nb::list&, std::optional<int>, std::optional<double>>(), nb::arg(),
           nb::arg().none(), nb::arg().none())
      .def("push", &FrameScorer::push)
      .def("finish", &FrameScorer::finish)
      .def("close", &FrameScorer::close);
}

}  // namespace lockstep::python

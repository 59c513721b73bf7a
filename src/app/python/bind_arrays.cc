#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>

#include <algorithm>
#include <utility>

#include "app/options/command_line.h"
#include "app/python/array_source.h"
#include "app/python/bindings.h"
#include "app/python/run.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

using Tensor = nb::ndarray<nb::ro>;

std::string name_of(const nb::dlpack::dtype& type) {
  using Code = nb::dlpack::dtype_code;
  switch (type.lanes == 1 ? static_cast<Code>(type.code) : Code::Complex) {
    case Code::UInt: return fmt::format("uint{}", type.bits);
    case Code::Int: return fmt::format("int{}", type.bits);
    case Code::Float: return fmt::format("float{}", type.bits);
    case Code::Bfloat: return fmt::format("bfloat{}", type.bits);
    case Code::Bool: return "bool";
    default: return "of another type";
  }
}

Array view_of(const Tensor& tensor, const std::string& name) {
  Array array{static_cast<const std::byte*>(tensor.data()), name_of(tensor.dtype())};
  for (size_t axis = 0; axis < tensor.ndim(); ++axis) {
    array.shape.push_back(static_cast<int64_t>(tensor.shape(axis)));
    array.strides.push_back(tensor.stride(axis) * static_cast<int64_t>(tensor.itemsize()));
  }
  switch (tensor.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: break;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: array.gpu = tensor.device_id(); break;
    default: fail_usage("{} lies neither in host memory nor on a CUDA device; move it to one of them", name);
  }
  return array;
}

// The reference and the others, each as (name, planes, whether the caller gave a tuple). It keeps the arrays
// alive, and needs the GIL to let them go.
struct Videos {
  Videos(const nb::list& given, std::optional<int> depth, bool one_frame) {
    for (const nb::handle video : given) {
      const std::string name = from_python(video[0]);
      std::vector<Array> planes;
      for (const nb::handle plane : video[1]) {
        if (!nb::try_cast(plane, tensors.emplace_back(), false)) fail_usage("{} does not hold numbers", name);
        planes.push_back(view_of(tensors.back(), name));
      }
      all.emplace_back(name, std::move(planes),
                       ArrayVideo::Reading{depth, one_frame, nb::cast<bool>(video[2])});
    }
  }

  std::vector<Tensor> tensors;
  std::vector<ArrayVideo> all;
};

// Unless the options say otherwise, frames are scored where they lie.
options::Arguments follow_frames(options::Arguments arguments, const Videos& videos) {
  const auto on_gpu =
      std::ranges::find_if(videos.all, [](const ArrayVideo& video) { return video.gpu().has_value(); });
  options::DeviceRequest& device = arguments.device;
  if (on_gpu == videos.all.end()) return arguments;
  if (device.backend == "auto") device.backend = "cuda";
  if (device.backend == "cuda" && !device.index) device.index = on_gpu->gpu();
  return arguments;
}

void check_alike(std::span<const ArrayVideo> videos, const video::InputSettings& settings) {
  if (videos.size() < 2) fail_usage("there is no distorted video");
  const ArrayVideo& reference = videos.front();
  for (const ArrayVideo& video : videos) {
    if (video.format() != reference.format()) {
      fail_usage("{} is {} and {} is {}; only files are scaled and converted", reference.name(),
                 reference.format().describe(), video.name(), video.format().describe());
    }
    if (video.frames() != reference.frames() && !settings.align && !settings.shortest) {
      fail_usage(
          "the lengths differ: {} has {} frames and {} has {}; give align=True or shortest=True to score the "
          "frames that both show",
          reference.name(), reference.frames(), video.name(), video.frames());
    }
    if (video.gpu() && reference.gpu() && video.gpu() != reference.gpu()) {
      fail_usage("{} lies on CUDA device {}, and other frames on {}; keep them on one", video.name(),
                 *video.gpu(), *reference.gpu());
    }
  }
}

Run score_arrays(const nb::list& words, const nb::list& given, std::optional<int> depth,
                 std::optional<double> frame_rate) {
  const Videos videos(given, depth, false);
  options::Arguments arguments = follow_frames(options::parse_options(each_from_python(words)), videos);
  arguments.input.decoder_module = decoder_module();
  check_alike(videos.all, arguments.input);
  const job::Hooks hooks = hooks_for(arguments);
  const Released released;
  std::vector<video::Video> sources;
  sources.reserve(videos.all.size());
  for (const ArrayVideo& array : videos.all) sources.push_back(video_of(array, frame_rate));
  job::Job job(arguments, hooks, std::move(sources));
  const job::Outcome outcome = job.run(interruptible());
  return {job, outcome.seconds};
}

// The Python class lets one thread in at a time.
class FrameScorer {
 public:
  FrameScorer(const nb::list& words, std::optional<int> depth, std::optional<double> frame_rate)
      : arguments_(options::parse_options(each_from_python(words))), depth_(depth), frame_rate_(frame_rate) {
    // The caller has paired the frames, and none of them can be had again.
    arguments_.input.as_is = true;
    arguments_.input.decoder_module = decoder_module();
  }

  // A refused frame changes nothing.
  void push(const nb::list& given) {
    const Videos videos(given, depth_, true);
    const Released released;
    if (frames_ > 0) check_like_first(videos.all);
    check_alike(videos.all, arguments_.input);
    if (frames_ == 0) start(videos);
    std::vector<video::Frame> frames;
    frames.reserve(sources_.size());
    for (size_t i = 0; i < sources_.size(); ++i)
      frames.push_back(sources_[i]->maker().make(videos.all[i], 0, frames_, FrameMaker::Arrays::kRefilled));
    for (size_t i = 0; i < sources_.size(); ++i) sources_[i]->put(std::move(frames[i]));
    job_->step();
    ++frames_;
  }

  Run finish() {
    if (frames_ == 0) fail_usage("no frame was pushed, so there is no score");
    const Released released;
    while (job_->step()) {
    }
    const job::Outcome outcome = job_->finish();
    return {*job_, outcome.seconds};
  }

  void close() {
    const Released released;
    job_.reset();
    frames_ = 0;
  }

 private:
  void start(const Videos& videos) {
    const options::Arguments arguments = follow_frames(arguments_, videos);
    std::vector<video::Video> pushed;
    sources_.clear();
    for (const ArrayVideo& array : videos.all) {
      auto source = std::make_unique<PushedSource>(describe(array, frame_rate_));
      sources_.push_back(source.get());
      pushed.emplace_back(std::move(source));
    }
    job_.emplace(arguments, hooks_for(arguments), std::move(pushed));
    job_->start();
  }

  void check_like_first(std::span<const ArrayVideo> videos) const {
    if (videos.size() != sources_.size())
      fail_usage("frame {} has {} distorted pictures, and the first had {}", frames_, videos.size() - 1,
                 sources_.size() - 1);
    const Format& first = job_->reference().format;
    if (videos.front().format() != first)
      fail_usage("frame {} is {}, and the first was {}", frames_, videos.front().format().describe(),
                 first.describe());
  }

  options::Arguments arguments_;
  std::optional<int> depth_;
  std::optional<double> frame_rate_;
  std::optional<job::Job> job_;
  std::vector<PushedSource*> sources_;  // The job owns them.
  uint32_t frames_ = 0;
};

}  // namespace

void bind_arrays(nb::module_& module) {
  module.def("score_arrays", score_arrays, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
  nb::class_<FrameScorer>(module, "FrameScorer")
      .def(nb::init<const nb::list&, std::optional<int>, std::optional<double>>(), nb::arg(),
           nb::arg().none(), nb::arg().none())
      .def("push", &FrameScorer::push)
      .def("finish", &FrameScorer::finish)
      .def("close", &FrameScorer::close);
}

}  // namespace lockstep::python

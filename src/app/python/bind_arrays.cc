#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>

#include <algorithm>
#include <utility>

#include "app/options/command_line.h"
#include "app/python/array_job.h"
#include "app/python/bindings.h"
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

Run score_arrays(const nb::list& words, const nb::list& given, std::optional<int> depth,
                 std::optional<double> frame_rate) {
  const Videos videos(given, depth, false);
  const options::Arguments arguments = follow_frames(options::parse_options(each_from_python(words)), videos);
  const job::Hooks hooks = hooks_for(arguments);
  const Released released;
  ArrayJob job(arguments, hooks, videos.all, ArrayJob::Arrays::kLasting, frame_rate);
  for (int64_t frame = 0; frame < videos.all.front().frames(); ++frame) {
    video::Checkpoint::pass();
    job.push(videos.all, frame);
  }
  return job.finish();
}

// The Python class lets one thread in at a time.
class FrameScorer {
 public:
  FrameScorer(const nb::list& words, std::optional<int> depth, std::optional<double> frame_rate)
      : arguments_(options::parse_options(each_from_python(words))), depth_(depth), frame_rate_(frame_rate) {}

  void push(const nb::list& given) {
    const Videos videos(given, depth_, true);
    const Released released;
    if (frames() == 0) {
      const options::Arguments arguments = follow_frames(arguments_, videos);
      job_.emplace(arguments, hooks_for(arguments), videos.all, ArrayJob::Arrays::kRefilled, frame_rate_);
    }
    job_->push(videos.all, 0);
  }

  Run finish() {
    if (frames() == 0) fail_usage("no frame was pushed, so there is no score");
    const Released released;
    return job_->finish();
  }

  void close() {
    const Released released;
    job_.reset();
  }

 private:
  uint32_t frames() const { return job_ ? job_->frames() : 0; }

  options::Arguments arguments_;
  std::optional<int> depth_;
  std::optional<double> frame_rate_;
  std::optional<ArrayJob> job_;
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

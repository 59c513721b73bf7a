#include "app/python/exported.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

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
  Array array{static_cast<const std::byte*>(tensor.data()), name_of(tensor.dtype()),
              static_cast<int>(tensor.itemsize())};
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

}  // namespace

Exported::Exported(nb::handle frames, const ArraySettings& settings) {
  const std::string name = from_python(frames.attr("name"));
  std::vector<Array> arrays;
  for (const nb::handle array : frames.attr("arrays")) {
    if (!nb::try_cast(array, tensors_.emplace_back(), /*convert=*/false))
      fail_usage("{} does not hold numbers", name);
    arrays.push_back(view_of(tensors_.back(), name));
  }
  const ArrayVideo::Reading reading{
      .marking = static_cast<Marking>(nb::cast<int>(frames.attr("marking").attr("value"))),
      .own_depth = nb::cast<std::optional<int>>(frames.attr("bitdepth")),
      .call_depth = settings.depth,
      .one_frame = settings.one_frame,
      .layout = from_python(frames.attr("layout")),
      .bgr = nb::cast<bool>(frames.attr("bgr")),
      .range = nb::cast<std::optional<std::pair<double, double>>>(frames.attr("data_range"))};
  video_.emplace(name, std::move(arrays), reading);
  info_ = {.path = name,
           .kind = video::Kind::kRaw,
           .origin = video().gpu() ? video::Origin::kDeviceMemory : video::Origin::kHostMemory,
           .format = video().format(),
           .rgb = video().is_rgb(),
           .frame_rate = settings.frame_rate};
  if (const nb::object tags = frames.attr("tags"); !tags.is_none()) read_tags(tags);
}

void Exported::read_tags(nb::handle tags) {
  const auto text = [&](const char* name) { return from_python(tags.attr(name)); };
  const auto number = [&](const char* name) { return nb::cast<std::optional<double>>(tags.attr(name)); };
  tagged_ = true;
  info_.codec = text("codec");
  info_.colour = {.matrix = text("matrix"), .primaries = text("primaries"), .transfer = text("transfer")};
  if (const auto full = nb::cast<std::optional<bool>>(tags.attr("full_range")))
    info_.colour.range = *full ? video::Range::kFull : video::Range::kLimited;
  info_.scan = nb::cast<bool>(tags.attr("interlaced")) ? video::Scan::kInterlaced : video::Scan::kProgressive;
  info_.sample_aspect = number("sample_aspect");
  if (const std::optional<double> rate = number("frame_rate")) info_.frame_rate = rate;
  time_ = nb::cast<std::optional<int64_t>>(tags.attr("time"));
  if (!time_) return;
  const auto [numerator, denominator] = nb::cast<std::pair<int64_t, int64_t>>(tags.attr("time_base"));
  info_.time_base = {numerator, denominator};
  info_.kind = video::Kind::kDecoded;
}

}  // namespace lockstep::python

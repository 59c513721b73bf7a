#include "hdr/converter.h"

#include "core/fail.h"

#ifdef LOCKSTEP_HAS_ZIMG
#include <zimg.h>

#include <array>
#include <cstdint>
#include <type_traits>

#include "gpu/driver_library.h"
#include "hdr/colour.h"

namespace lockstep {
namespace {

// A self-contained build has the library inside. Any other opens it only when a model needs it.
#ifdef LOCKSTEP_LINKS_ZIMG
#define ZIMG_FUNCTION(member, name) std::add_pointer_t<decltype(name)> member = name
#else
#define ZIMG_FUNCTION(member, name) std::add_pointer_t<decltype(name)> member = nullptr
#endif

struct Zimg {
#ifndef LOCKSTEP_LINKS_ZIMG
  Zimg() try {
    const gpu::DriverLibrary library("zimg", LOCKSTEP_ZIMG_FILE, "");
    library.bind(last_error, "zimg_get_last_error");
    library.bind(default_format, "zimg_image_format_default");
    library.bind(default_params, "zimg_graph_builder_params_default");
    library.bind(build, "zimg_filter_graph_build");
    library.bind(release, "zimg_filter_graph_free");
    library.bind(scratch_size, "zimg_filter_graph_get_tmp_size");
    library.bind(process, "zimg_filter_graph_process");
  } catch (const Error&) {
    fail(std::errc::function_not_supported, "converting pictures for an HDR model needs " LOCKSTEP_ZIMG_FILE
                                            ", which cannot be opened; install zimg 3 "
                                            "(Debian: libzimg2)");
  }
#endif

  void check(bool succeeded) const {
    if (succeeded) return;
    std::array<char, 256> message{};
    last_error(message.data(), message.size());
    fail("zimg cannot convert the pictures for the model: {}", message.data());
  }

  ZIMG_FUNCTION(last_error, zimg_get_last_error);
  ZIMG_FUNCTION(default_format, zimg_image_format_default);
  ZIMG_FUNCTION(default_params, zimg_graph_builder_params_default);
  ZIMG_FUNCTION(build, zimg_filter_graph_build);
  ZIMG_FUNCTION(release, zimg_filter_graph_free);
  ZIMG_FUNCTION(scratch_size, zimg_filter_graph_get_tmp_size);
  ZIMG_FUNCTION(process, zimg_filter_graph_process);
};

const Zimg& zimg() {
  static const Zimg library;
  return library;
}

// Chroma stays sited left, as in libvmaf, whatever the source says.
zimg_image_format zimg_format(const Format& format, const ColourSpace& colour) {
  const auto& [range, primaries, transfer, matrix] = colour_tags();
  zimg_image_format result;
  zimg().default_format(&result, ZIMG_API_VERSION);
  result.width = format.width;
  result.height = format.height;
  result.pixel_type = format.depth > 8 ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
  result.depth = format.depth;
  result.subsample_w = format.shift_x(1);
  result.subsample_h = format.shift_y(1);
  result.color_family = ZIMG_COLOR_YUV;
  result.pixel_range = static_cast<zimg_pixel_range_e>(range.require(colour.range).code);
  result.color_primaries = static_cast<zimg_color_primaries_e>(primaries.require(colour.primaries).code);
  result.transfer_characteristics =
      static_cast<zimg_transfer_characteristics_e>(transfer.require(colour.transfer).code);
  result.matrix_coefficients = static_cast<zimg_matrix_coefficients_e>(matrix.require(colour.matrix).code);
  return result;
}

// zimg takes rows that start at multiples of 32 bytes, and so may touch a row's padding.
bool suits_zimg(const Picture& picture) {
  uintptr_t bits = 0;
  for (int plane = 0; plane < 3; ++plane) {
    bits |= reinterpret_cast<uintptr_t>(picture.plane(plane).data) | picture.plane(plane).pitch;
  }
  return picture.block() != nullptr && bits % 32 == 0;
}

template <class Buffer>
Buffer zimg_buffer(const Picture& picture) {
  Buffer buffer{ZIMG_API_VERSION, {}};
  for (int plane = 0; plane < 3; ++plane) {
    buffer.plane[plane] = {picture.plane(plane).data, picture.plane(plane).pitch, ZIMG_BUFFER_MAX};
  }
  return buffer;
}

}  // namespace

ColourConverter::ColourConverter(const Format& from, const ColourSpace& from_colour, const Format& to,
                                 const ColourSpace& to_colour) {
  if (from == to && from_colour == to_colour) return;
  const zimg_image_format source = zimg_format(from, from_colour);
  const zimg_image_format target = zimg_format(to, to_colour);
  zimg_graph_builder_params params;
  zimg().default_params(&params, ZIMG_API_VERSION);
  const bool grows = int64_t{to.width} * to.height > int64_t{from.width} * from.height;
  params.resample_filter = grows ? ZIMG_RESIZE_BICUBIC : ZIMG_RESIZE_LANCZOS;
  params.resample_filter_uv = ZIMG_RESIZE_BILINEAR;
  params.allow_approximate_gamma = 1;
#ifdef __x86_64__
  // Left to choose, zimg takes the coarser gamma tables of SSE2 on older AMD processors, which changes the
  // score.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) params.cpu_type = ZIMG_CPU_X86_AVX2;
#endif
  graph_.reset(zimg().build(&source, &target, &params), zimg().release);
  zimg().check(graph_ && zimg().scratch_size(graph_.get(), &scratch_bytes_) == ZIMG_ERROR_SUCCESS);
}

Picture ColourConverter::convert(const Picture& picture, const PicturePool& results) const {
  if (!graph_) return picture;
  const auto suitable = [](const Picture& own) {
    return suits_zimg(own) ? own : PicturePool(own.format(), /*planes=*/3).take();
  };
  const Picture from = suitable(picture);
  Picture to = suitable(results.take());
  if (!suits_zimg(picture)) copy_planes(picture, from, /*planes=*/3);
  const auto source = zimg_buffer<zimg_image_buffer_const>(from);
  const auto target = zimg_buffer<zimg_image_buffer>(to);
  const std::unique_ptr<Block> scratch = allocate_host_block(scratch_bytes_);
  zimg().check(zimg().process(graph_.get(), &source, &target, scratch->data(), nullptr, nullptr, nullptr,
                              nullptr) == ZIMG_ERROR_SUCCESS);
  return to;
}

}  // namespace lockstep

#else

namespace lockstep {

ColourConverter::ColourConverter(const Format& from, const ColourSpace& from_colour, const Format& to,
                                 const ColourSpace& to_colour) {
  if (from == to && from_colour == to_colour) return;
  fail(std::errc::function_not_supported,
       "this build cannot convert pictures for an HDR model; install zimg's header (Debian: libzimg-dev) and "
       "build again");
}

Picture ColourConverter::convert(const Picture& picture, const PicturePool& /*results*/) const {
  return picture;
}

}  // namespace lockstep

#endif

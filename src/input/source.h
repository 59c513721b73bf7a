// A video as a sequence of pictures, whatever its file format.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "input/byte_source.h"
#include "input/source_info.h"
#include "lockstep/error.h"
#include "lockstep/picture.h"

namespace lockstep::input {

struct Frame {
  Picture picture;

  // If set, the picture has its samples only once this has run. Fills may run on any thread, in any order and
  // at the same time, for as long as the source lives.
  std::function<void()> fill;
};

// Calls throw an Error that names the file and the frame if that is cut short or damaged.
class Source {
 public:
  virtual ~Source() = default;
  virtual const SourceInfo& info() const = 0;

  // Null at the end. The pool has the source's format, and may leave chroma out.
  virtual std::optional<Frame> next(const PicturePool& pool) = 0;

  // False at the end.
  virtual bool skip() = 0;
};

// Chooses the reader by the first bytes. `raw_format` applies if they are no known signature.
std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes,
                                    const std::optional<Format>& raw_format, const WarningSink& warn);

}  // namespace lockstep::input

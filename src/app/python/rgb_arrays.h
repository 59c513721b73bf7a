// Finds the channels and the range of arrays that the caller has marked as RGB.
#pragma once

#include <string>
#include <vector>

#include "app/python/arrays.h"

namespace lockstep::python {

// Returns the red, green and blue channels, each with the axes frames, rows and columns. Throws a UsageError
// if the layout is unclear.
std::vector<Array> split_channels(const std::string& name, const Array& array,
                                  const ArrayVideo::Reading& reading);

// Returns how to read the channels' samples, without their addresses. Throws a UsageError if their type or
// range is unclear.
scale::RgbSamples describe_channels(const std::string& name, const std::vector<Array>& channels,
                                    const ArrayVideo::Reading& reading);

}  // namespace lockstep::python

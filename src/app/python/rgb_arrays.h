// Finds the channels and the range of arrays that the caller has marked as RGB.
#pragma once

#include <string>
#include <vector>

#include "app/python/arrays.h"

namespace lockstep::python {

// Red, green and blue, each as frames, rows and columns. It throws a UsageError, as the next one does.
std::vector<Array> split_channels(const std::string& name, const Array& array,
                                  const ArrayVideo::Reading& reading);

// How to read the samples of those channels. The addresses are left out.
scale::RgbSamples describe_channels(const std::string& name, const std::vector<Array>& channels,
                                    const ArrayVideo::Reading& reading);

}  // namespace lockstep::python

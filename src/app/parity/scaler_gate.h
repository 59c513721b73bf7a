// The scaler's part of the parity gate.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "app/parity/gate.h"
#include "scale/scaling.h"

namespace lockstep::parity {

inline constexpr std::string_view kScaler = "scaler";

// Sizes of real ladders, odd and tiny ones, with each filter, depth and chroma format. FFmpeg has the same
// samples for all of these.
std::vector<scale::Change> changes_of_size();

// Changes of range, shifts and neutral chroma, and reductions so great that FFmpeg takes two steps.
std::vector<scale::Change> other_changes();

// Half of its samples are black or white. It has the next even size, so that chroma can be rounded up.
Picture noise_to_scale(const Format& format);

// Of such a picture, on the host.
Picture scale_on(const Unit& unit, const scale::Change& change, const Picture& source);

// Between the samples of two host pictures of one format.
int largest_difference(const Picture& one, const Picture& other);

void run_scaler_gate(std::span<const Unit> units, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity

// This part of the parity gate checks the scaler.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "app/parity/gate.h"
#include "scale/scaling.h"

namespace lockstep::parity {

inline constexpr std::string_view kScaler = "scaler";

// Returns the sizes of real ladders, and odd and tiny ones, with each filter, depth and chroma format. FFmpeg
// gives the same samples for all of these.
std::vector<scale::Change> changes_of_size();

// Returns changes of range and of depth, added chroma, and reductions so great that FFmpeg takes two steps.
std::vector<scale::Change> other_changes();

// Returns noise of which half the samples are black or white. The chroma planes of an odd size are rounded
// up.
Picture noise_to_scale(const Format& format);

// Scales a picture from noise_to_scale on the unit, and returns the result in the host's memory.
Picture scale_on(const Unit& unit, const scale::Change& change, const Picture& source);

// Returns the largest difference between the samples of two host pictures of one format.
int largest_difference(const Picture& one, const Picture& other);

void run_scaler_gate(std::span<const Unit> units, const std::function<void(const Check&)>& report);

}  // namespace lockstep::parity

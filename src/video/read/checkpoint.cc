#include "video/read/checkpoint.h"

#include <utility>

namespace lockstep::video {
namespace {

thread_local const Checkpoint* current = nullptr;

}  // namespace

Checkpoint::Checkpoint(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current, this)) {}

Checkpoint::~Checkpoint() { current = outer_; }

void Checkpoint::pass() {
  if (current != nullptr) current->check_();
}

}  // namespace lockstep::video

// A submission is one command buffer: copies in, kernels, copies out.
#include <span>

#include "backends/metal/metal_device.h"
#include "core/arithmetic.h"

namespace lockstep::metal {
namespace {

void encode_transfers(MTL::CommandBuffer& commands, std::span<const gpu::Copy> copies,
                      const gpu::Span& clear = {}) {
  if (copies.empty() && clear.bytes == 0) return;
  MTL::BlitCommandEncoder* encoder = checked(commands.blitCommandEncoder(), "start copying");
  for (const gpu::Copy& copy : copies) {
    if (copy.from.bytes == 0) continue;
    // macOS copies whole words. Only a whole buffer ever has another size, and allocations are padded.
    encoder->copyFromBuffer(MetalBuffer::handle_of(copy.from.buffer), copy.from.offset,
                            MetalBuffer::handle_of(copy.to), copy.to_offset,
                            round_up(copy.from.bytes, size_t{4}));
  }
  if (clear.bytes > 0)
    encoder->fillBuffer(MetalBuffer::handle_of(clear.buffer), NS::Range(clear.offset, clear.bytes), 0);
  encoder->endEncoding();
}

void encode_dispatches(MetalDevice& device, MTL::CommandBuffer& commands,
                       std::span<const gpu::Dispatch> dispatches) {
  if (dispatches.empty()) return;
  MTL::ComputeCommandEncoder* encoder =
      checked(commands.computeCommandEncoder(MTL::DispatchTypeConcurrent), "start computing");
  device.declare_buffers(*encoder);
  int stage = dispatches.front().stage;
  for (const gpu::Dispatch& dispatch : dispatches) {
    if (dispatch.stage != stage) encoder->memoryBarrier(MTL::BarrierScopeBuffers);
    stage = dispatch.stage;
    const auto& kernel = static_cast<const MetalKernel&>(*dispatch.kernel);
    encoder->setComputePipelineState(kernel.pipeline.get());
    encoder->setBytes(dispatch.params.data(), kernel.params_bytes, 0);
    encoder->dispatchThreadgroups(MTL::Size(dispatch.groups.x, dispatch.groups.y, 1),
                                  MTL::Size(kernel.group_size, 1, 1));
  }
  encoder->endEncoding();
}

class MetalLane final : public gpu::Lane {
 public:
  explicit MetalLane(std::shared_ptr<MetalDevice> device) : device_(std::move(device)) {}

  ~MetalLane() override {
    const auto pool = make_pool();
    if (running_) running_->waitUntilCompleted();
  }

  MetalLane(const MetalLane&) = delete;
  MetalLane& operator=(const MetalLane&) = delete;

  void submit(const gpu::Submission& submission) override {
    const auto pool = make_pool();
    MTL::CommandBuffer& commands = *checked(device_->queue()->commandBuffer(), "make a command buffer");
    encode_transfers(commands, submission.uploads, submission.clear);
    encode_dispatches(*device_, commands, submission.dispatches);
    encode_transfers(commands, submission.downloads);
    commands.commit();
    running_ = NS::RetainPtr(&commands);
  }

  void wait() override {
    if (!running_) return;
    const auto pool = make_pool();
    const NS::SharedPtr<MTL::CommandBuffer> commands = running_;
    running_.reset();
    commands->waitUntilCompleted();
    if (commands->status() != MTL::CommandBufferStatusCompleted) {
      fail(std::errc::io_error, "metal: could not finish its work: {}", describe(commands->error()));
    }
  }

 private:
  std::shared_ptr<MetalDevice> device_;
  NS::SharedPtr<MTL::CommandBuffer> running_;
};

}  // namespace

std::unique_ptr<gpu::Lane> MetalDevice::make_lane() {
  return std::make_unique<MetalLane>(std::static_pointer_cast<MetalDevice>(shared_from_this()));
}

}  // namespace lockstep::metal

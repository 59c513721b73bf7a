#include "backends/vulkan/vulkan_device.h"

#include "core/fail.h"

namespace lockstep::vulkan {

VulkanDevice::VulkanDevice(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, VkDevice device,
                           QueueChoice queues, DeviceInfo info)
    : instance_(std::move(instance)),
      api_(*instance_, device),
      info_(std::move(info)),
      queue_family_(queues.family) {
  instance_->vkGetPhysicalDeviceProperties(physical, &properties_);
  instance_->vkGetPhysicalDeviceMemoryProperties(physical, &memory_types_);
  for (uint32_t i = 0; i < queues.count; ++i) {
    api_.vkGetDeviceQueue(device, queues.family, i, &queues_.emplace_back().handle);
  }

  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline};
  uploads_done_ = {api_, api_.vkCreateSemaphore, api_.vkDestroySemaphore, semaphore, "make a semaphore"};

  // Kernels reach memory by address, so one layout without descriptors serves them all.
  const VkPushConstantRange params{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = gpu::kMaxParamsBytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &params};
  pipeline_layout_ = {api_, api_.vkCreatePipelineLayout, api_.vkDestroyPipelineLayout, layout,
                      "make a layout"};
}

const gpu::Kernel& VulkanDevice::load(const gpu::KernelSet& set, std::string_view variant) {
  const gpu::KernelImage& image = gpu::find_image(set, variant, "vulkan");
  const std::scoped_lock lock(kernels_mutex_);
  if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

  const std::string action = fmt::format("load the kernel {} on {}", set.name, info_.name);
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = static_cast<size_t>(image.end - image.begin),
                                      .pCode = reinterpret_cast<const uint32_t*>(image.begin)};
  const Owned<VkShaderModule> module(api_, api_.vkCreateShaderModule, api_.vkDestroyShaderModule, code,
                                     action);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main"},
      .layout = pipeline_layout()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(api_.vkCreateComputePipelines(api_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), action);
  VulkanKernel kernel;
  kernel.pipeline = {api_, api_.vkDestroyPipeline, pipeline};
  kernel.params_bytes = static_cast<uint32_t>(set.params_bytes);
  return kernels_.emplace(&image, std::move(kernel)).first->second;
}

void VulkanDevice::submit_uploads(VkCommandBuffer commands) {
  Queue& queue = queues_.front();
  const std::scoped_lock lock(queue.mutex);
  const uint64_t value = uploads_submitted_ + 1;
  const VkTimelineSemaphoreSubmitInfo timeline{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .signalSemaphoreValueCount = 1,
                                               .pSignalSemaphoreValues = &value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timeline,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &uploads_done_.get()};
  check(api_.vkQueueSubmit(queue.handle, 1, &info, VK_NULL_HANDLE), "submit uploads");
  uploads_submitted_ = value;
}

void VulkanDevice::wait_for_uploads() noexcept {
  const uint64_t value = uploads_submitted_;
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &uploads_done_.get(),
                                 .pValues = &value};
  api_.vkWaitSemaphores(api_.handle, &info, UINT64_MAX);
}

void VulkanDevice::submit_work(unsigned lane, VkCommandBuffer commands, VkFence fence) {
  const uint64_t value = uploads_submitted_;
  const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo timeline{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = 1,
                                               .pWaitSemaphoreValues = &value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timeline,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &uploads_done_.get(),
                          .pWaitDstStageMask = &stages,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  Queue& queue = queues_.size() == 1 ? queues_.front() : queues_[1 + lane % (queues_.size() - 1)];
  const std::scoped_lock lock(queue.mutex);
  check(api_.vkQueueSubmit(queue.handle, 1, &info, fence), "submit work");
}

}  // namespace lockstep::vulkan

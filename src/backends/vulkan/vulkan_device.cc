#include "backends/vulkan/vulkan_device.h"

#include <algorithm>
#include <array>

#include "backends/vulkan/rounding_mode.h"
#include "core/fail.h"
#include "gpu/fma_probe.h"
#include "gpu/matrix_probe.h"

namespace lockstep::vulkan {

void TimelinePoints::add(VkSemaphore semaphore, uint64_t value) {
  const auto index = static_cast<size_t>(std::ranges::find(semaphores, semaphore) - semaphores.begin());
  if (index == semaphores.size()) {
    semaphores.push_back(semaphore);
    values.push_back(value);
  }
  values[index] = std::max(values[index], value);
}

void VulkanDevice::Queue::lock() {
  if (lender.lock_queue != nullptr) {
    lender.lock_queue(lender.opaque);
  } else {
    mutex.lock();
  }
}

void VulkanDevice::Queue::unlock() {
  if (lender.unlock_queue != nullptr) {
    lender.unlock_queue(lender.opaque);
  } else {
    mutex.unlock();
  }
}

VulkanDevice::VulkanDevice(std::unique_ptr<Instance> instance, VkPhysicalDevice physical, VkDevice device,
                           QueueChoice queues, DeviceInfo info)
    : instance_(std::move(instance)),
      physical_(physical),
      api_(*instance_, device),
      info_(std::move(info)),
      queue_family_(queues.family),
      copy_family_(queues.copy_family.value_or(queues.family)) {
  instance_->vkGetPhysicalDeviceProperties(physical, &properties_);
  instance_->vkGetPhysicalDeviceMemoryProperties(physical, &memory_types_);
  for (uint32_t i = 0; i < queues.count; ++i) {
    api_.vkGetDeviceQueue(device, queues.family, i, &queues_.emplace_back().handle);
  }
  if (queues.copy_family) {
    copy_queue_ = std::make_unique<Queue>();
    api_.vkGetDeviceQueue(device, copy_family_, 0, &copy_queue_->handle);
  }

  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &timeline};
  for (Timeline* counter : {&imports_, &copies_})
    counter->done = {api_, api_.vkCreateSemaphore, api_.vkDestroySemaphore, semaphore, "make a semaphore"};

  // Kernels reach memory by address, so one layout serves them all. Only imports use its image.
  const VkDescriptorSetLayoutBinding image{.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &image};
  image_set_layout_ = {api_, api_.vkCreateDescriptorSetLayout, api_.vkDestroyDescriptorSetLayout, set,
                       "make a layout"};
  const VkPushConstantRange params{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = gpu::kMaxParamsBytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &image_set_layout_.get(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &params};
  pipeline_layout_ = {api_, api_.vkCreatePipelineLayout, api_.vkDestroyPipelineLayout, layout,
                      "make a layout"};
}

// The queues must be idle, because Mesa's queue thread still touches a semaphore just after it has signalled
// the last fence.
VulkanDevice::~VulkanDevice() {
  for (Queue& queue : queues_) {
    const std::scoped_lock lock(queue);
    api_.vkQueueWaitIdle(queue.handle);
  }
  if (copy_queue_) api_.vkQueueWaitIdle(copy_queue_->handle);
}

void VulkanDevice::borrow_queue(const SharedDevice& shared) {
  Queue& queue = queues_.emplace_back();
  queue.handle = to_handle<VkQueue>(shared.queue);
  queue.lender = shared;
}

SharedDevice VulkanDevice::share() {
  Queue& queue = queues_.front();
  return {.instance = reinterpret_cast<uintptr_t>(instance_->handle),
          .physical_device = reinterpret_cast<uintptr_t>(physical_),
          .device = reinterpret_cast<uintptr_t>(api_.handle),
          .queue = reinterpret_cast<uintptr_t>(queue.handle),
          .queue_family = queue_family_,
          .api_version = std::max(queue.lender.api_version, VK_API_VERSION_1_2),
          .loader = reinterpret_cast<uintptr_t>(instance_->vkGetInstanceProcAddr),
          .lock_queue = [](void* opaque) { static_cast<Queue*>(opaque)->lock(); },
          .unlock_queue = [](void* opaque) { static_cast<Queue*>(opaque)->unlock(); },
          .opaque = &queue};
}

const gpu::Kernel& VulkanDevice::load(const gpu::KernelSet& set, std::string_view variant) {
  const gpu::KernelImage& image = gpu::find_image(set, variant, "vulkan");
  const std::scoped_lock lock(kernels_mutex_);
  if (const auto loaded = kernels_.find(&image); loaded != kernels_.end()) return loaded->second;

  const std::string action = fmt::format("load the kernel {} on {}", set.name, info_.name);
  std::vector<uint32_t> words(reinterpret_cast<const uint32_t*>(image.begin),
                              reinterpret_cast<const uint32_t*>(image.end));
  if (is_slowed_by_rounding_mode(*instance_, physical_)) words = without_rounding_mode(words);
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size() * sizeof(uint32_t),
                                      .pCode = words.data()};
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

bool VulkanDevice::has_matrix_units() {
  std::call_once(matrix_units_tried_,
                 [&] { matrix_units_allowed_ = matrix_units_allowed_ && gpu::matrix_units_agree(*this); });
  return matrix_units_allowed_;
}

// Vulkan lets a driver split a fused multiply-add into two roundings, and Mesa's software driver does.
bool VulkanDevice::fuses() {
  const std::scoped_lock lock(fuses_mutex_);
  if (!fuses_) fuses_ = gpu::rounds_once(*this, "SOFT_FMA=0", gpu::telling_operands());
  return *fuses_;
}

uint64_t VulkanDevice::submit_import(VkCommandBuffer commands, const TimelinePoints& waits,
                                     TimelinePoints signals) {
  return submit_counted(queues_.front(), imports_, commands, waits, std::move(signals));
}

void VulkanDevice::submit_copies(VkCommandBuffer commands) {
  copy_queue_ ? submit_counted(*copy_queue_, copies_, commands, {}, {}) : submit_import(commands);
}

void VulkanDevice::wait_for_copies() const noexcept {
  const Timeline& counter = copy_queue_ ? copies_ : imports_;
  wait_for(counter, counter.submitted);
}

uint64_t VulkanDevice::submit_counted(Queue& queue, Timeline& counter, VkCommandBuffer commands,
                                      const TimelinePoints& waits, TimelinePoints signals) {
  const std::vector<VkPipelineStageFlags> stages(waits.values.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const std::scoped_lock lock(queue);
  const uint64_t value = counter.submitted + 1;
  signals.add(counter.done.get(), value);
  const VkTimelineSemaphoreSubmitInfo timeline{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = static_cast<uint32_t>(waits.values.size()),
      .pWaitSemaphoreValues = waits.values.data(),
      .signalSemaphoreValueCount = static_cast<uint32_t>(signals.values.size()),
      .pSignalSemaphoreValues = signals.values.data()};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timeline,
                          .waitSemaphoreCount = timeline.waitSemaphoreValueCount,
                          .pWaitSemaphores = waits.semaphores.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = timeline.signalSemaphoreValueCount,
                          .pSignalSemaphores = signals.semaphores.data()};
  check(api_.vkQueueSubmit(queue.handle, 1, &info, VK_NULL_HANDLE), "submit uploads");
  return counter.submitted = value;
}

uint64_t VulkanDevice::last_finished_import() const {
  uint64_t value = 0;
  check(api_.vkGetSemaphoreCounterValue(api_.handle, imports_.done.get(), &value), "read a semaphore");
  return value;
}

VkResult VulkanDevice::wait_for_import(uint64_t value) const noexcept { return wait_for(imports_, value); }

VkResult VulkanDevice::wait_for(const Timeline& counter, uint64_t value) const noexcept {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &counter.done.get(),
                                 .pValues = &value};
  return api_.vkWaitSemaphores(api_.handle, &info, UINT64_MAX);
}

void VulkanDevice::count_traffic(const gpu::Copy& copy) {
  if (copy.from.buffer->on_host() == copy.to->on_host()) return;
  (copy.to->on_host() ? bytes_to_host_ : bytes_to_device_) += copy.from.bytes;
}

void VulkanDevice::submit_work(unsigned lane, VkCommandBuffer commands, VkFence fence) {
  const std::array<uint64_t, 2> values{imports_.submitted, copies_.submitted};
  const std::array semaphores{imports_.done.get(), copies_.done.get()};
  const std::array<VkPipelineStageFlags, 2> stages{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
  const uint32_t waits = copy_queue_ ? 2 : 1;
  const VkTimelineSemaphoreSubmitInfo timeline{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = waits,
                                               .pWaitSemaphoreValues = values.data()};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timeline,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = semaphores.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
  Queue& queue = queues_.size() == 1 ? queues_.front() : queues_[1 + lane % (queues_.size() - 1)];
  const std::scoped_lock lock(queue);
  check(api_.vkQueueSubmit(queue.handle, 1, &info, fence), "submit work");
}

}  // namespace lockstep::vulkan

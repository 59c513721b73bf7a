// Compiles compute shaders with the first Vulkan device's driver, and prints what the driver says of each:
// shader_statistics SPIRV-FILE...
// The first line names the device. Each other holds a shader, a statistic and its value, with tabs between.
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "gpu/kernel_set.h"

namespace {

void require_success(VkResult result, const std::string& action) {
  if (result < 0) throw std::runtime_error("could not " + action + ": VkResult " + std::to_string(result));
}

VkPhysicalDevice first_physical_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  require_success(vkCreateInstance(&info, nullptr, &instance), "start Vulkan");
  uint32_t count = 1;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  require_success(vkEnumeratePhysicalDevices(instance, &count, &physical), "list the devices");
  if (count == 0) throw std::runtime_error("the driver has no device");
  return physical;
}

// It has the back end's features and no others, since some of the others change the code.
VkDevice open_with_statistics(VkPhysicalDevice physical) {
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pipelineExecutableInfo = VK_TRUE};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                       .pNext = &statistics,
                                       .storageBuffer8BitAccess = VK_TRUE,
                                       .scalarBlockLayout = VK_TRUE,
                                       .bufferDeviceAddress = VK_TRUE};
  const VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                             .pNext = &v12,
                                             .storageBuffer16BitAccess = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.shaderInt64 = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &v11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension,
                                .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  require_success(vkCreateDevice(physical, &info, nullptr, &device), "open the device");
  return device;
}

// This is the layout that the back end gives every kernel.
VkPipelineLayout make_kernel_layout(VkDevice device) {
  const VkDescriptorSetLayoutBinding image{.descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo set_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &image};
  VkDescriptorSetLayout set = VK_NULL_HANDLE;
  require_success(vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set), "make a layout");
  const VkPushConstantRange params{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                   .size = lockstep::gpu::kMaxParamsBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &params};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  require_success(vkCreatePipelineLayout(device, &info, nullptr, &layout), "make a layout");
  return layout;
}

VkPipeline compile_shader(VkDevice device, VkPipelineLayout layout, const std::filesystem::path& path) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  const size_t bytes = std::span(words).size_bytes();
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(bytes)))
    throw std::runtime_error("could not read " + path.string());
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = words.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  require_success(vkCreateShaderModule(device, &code, nullptr, &module), "load " + path.string());
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main"},
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  require_success(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                  "compile " + path.string());
  vkDestroyShaderModule(device, module, nullptr);
  return pipeline;
}

std::vector<VkPipelineExecutableStatisticKHR> statistics_of(VkDevice device, VkPipeline pipeline) {
  const auto list = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"));
  const VkPipelineExecutableInfoKHR executable{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               .pipeline = pipeline};
  uint32_t count = 0;
  require_success(list(device, &executable, &count, nullptr), "count the statistics");
  std::vector<VkPipelineExecutableStatisticKHR> statistics(
      count, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  require_success(list(device, &executable, &count, statistics.data()), "read the statistics");
  return statistics;
}

std::string value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return std::to_string(statistic.value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return std::to_string(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return std::to_string(statistic.value.u64);
    default: return std::to_string(statistic.value.f64);
  }
}

void print_statistics(std::span<char*> files) {
  VkPhysicalDevice physical = first_physical_device();
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  std::cout << properties.deviceName << '\n';
  VkDevice device = open_with_statistics(physical);
  VkPipelineLayout layout = make_kernel_layout(device);
  for (const std::filesystem::path path : files) {
    VkPipeline pipeline = compile_shader(device, layout, path);
    for (const VkPipelineExecutableStatisticKHR& statistic : statistics_of(device, pipeline))
      std::cout << path.stem().string() << '\t' << statistic.name << '\t' << value_of(statistic) << '\n';
    vkDestroyPipeline(device, pipeline, nullptr);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    print_statistics(std::span(argv, argc).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "shader_statistics: " << error.what() << '\n';
    return 1;
  }
}

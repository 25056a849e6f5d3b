// Runs one SPIR-V compute shader on lavapipe, Mesa's Vulkan driver for the CPU.
//
//   run-kernel SHADER PUSH_CONSTANTS SPECIALIZATION X Y Z BUFFER...
//
// Each capitalised word but X, Y and Z is a file. SPECIALIZATION holds pairs of words: an id and a value. The nth
// BUFFER goes to binding n of set 0, and is written back afterwards.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define MOST 16
#define FIRST_BUFFER 7
#define TRY(call) do { VkResult result = call; if (result != VK_SUCCESS) fail(#call, result); } while (0)

static void fail(const char *what, int code) {
  fprintf(stderr, "%s failed with %d\n", what, code);
  exit(1);
}

static uint32_t *readFile(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) fail(path, 0);
  fseek(file, 0, SEEK_END);
  *size = ftell(file);
  rewind(file);
  uint32_t *words = malloc(*size + 4);
  if (fread(words, 1, *size, file) != *size) fail(path, 0);
  fclose(file);
  return words;
}

static VkPhysicalDevice findLavapipe(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  TRY(vkCreateInstance(&info, NULL, &instance));
  VkPhysicalDevice devices[MOST];
  uint32_t count = MOST;
  TRY(vkEnumeratePhysicalDevices(instance, &count, devices));
  for (uint32_t index = 0; index < count; index++) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(devices[index], &properties);
    if (strstr(properties.deviceName, "llvmpipe")) return devices[index];
  }
  fail("finding lavapipe", 0);
  return NULL;
}

// With every feature that it has, the small types among them.
static VkDevice openDevice(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan12Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features older = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &newer};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &older};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  float priority = 1;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  VkDevice device;
  TRY(vkCreateDevice(physical, &info, NULL, &device));
  return device;
}

// Lavapipe has one kind of memory, which the host can map.
static VkBuffer loadBuffer(VkDevice device, const char *path, size_t *size, void **mapped) {
  uint32_t *words = readFile(path, size);
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = *size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer;
  TRY(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  VkDeviceMemory memory;
  TRY(vkAllocateMemory(device, &allocation, NULL, &memory));
  TRY(vkBindBufferMemory(device, buffer, memory, 0));
  TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapped));
  memcpy(*mapped, words, *size);
  return buffer;
}

static VkPipeline makePipeline(VkDevice device, VkPipelineLayout layout, const char *shaderPath, const char *constantsPath) {
  VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  code.pCode = readFile(shaderPath, &code.codeSize);
  VkShaderModule module;
  TRY(vkCreateShaderModule(device, &code, NULL, &module));
  size_t size;
  uint32_t *pairs = readFile(constantsPath, &size);
  VkSpecializationMapEntry entries[MOST];
  for (uint32_t index = 0; index < size / 8; index++)
    entries[index] = (VkSpecializationMapEntry){pairs[2 * index], 8 * index + 4, 4};
  VkSpecializationInfo constants = {size / 8, entries, size, pairs};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout};
  info.stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
    .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main", .pSpecializationInfo = &constants};
  VkPipeline pipeline;
  TRY(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkCommandBuffer beginCommands(VkDevice device) {
  VkCommandPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  TRY(vkCreateCommandPool(device, &poolInfo, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  TRY(vkAllocateCommandBuffers(device, &allocation, &commands));
  TRY(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  return commands;
}

int main(int argc, char **argv) {
  uint32_t count = argc - FIRST_BUFFER;
  if (argc <= FIRST_BUFFER || count > MOST) fail("reading the arguments", argc);
  VkDevice device = openDevice(findLavapipe());

  VkDescriptorSetLayoutBinding bindings[MOST];
  for (uint32_t index = 0; index < count; index++)
    bindings[index] = (VkDescriptorSetLayoutBinding){index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayoutCreateInfo setInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
  VkDescriptorSetLayout setLayout;
  TRY(vkCreateDescriptorSetLayout(device, &setInfo, NULL, &setLayout));
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
    .setLayoutCount = 1, .pSetLayouts = &setLayout, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  TRY(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));

  VkDescriptorPoolSize poolSize = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
  VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &poolSize};
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &setLayout};
  TRY(vkCreateDescriptorPool(device, &poolInfo, NULL, &allocation.descriptorPool));
  VkDescriptorSet set;
  TRY(vkAllocateDescriptorSets(device, &allocation, &set));
  size_t sizes[MOST];
  void *mapped[MOST];
  for (uint32_t index = 0; index < count; index++) {
    VkDescriptorBufferInfo buffer = {loadBuffer(device, argv[FIRST_BUFFER + index], &sizes[index], &mapped[index]), 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = index,
      .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }

  VkCommandBuffer commands = beginCommands(device);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, makePipeline(device, layout, argv[1], argv[3]));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  size_t pushed;
  uint32_t *constants = readFile(argv[2], &pushed);
  if (pushed) vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, pushed, constants);
  vkCmdDispatch(commands, atoi(argv[4]), atoi(argv[5]), atoi(argv[6]));
  TRY(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo submission = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  TRY(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  TRY(vkQueueWaitIdle(queue));

  for (uint32_t index = 0; index < count; index++) {
    FILE *file = fopen(argv[FIRST_BUFFER + index], "wb");
    if (!file || fwrite(mapped[index], 1, sizes[index], file) != sizes[index]) fail(argv[FIRST_BUFFER + index], 0);
    fclose(file);
  }
}

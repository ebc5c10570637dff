// Draws a small terrain with no window, and has RenderDoc capture it: vulkan_terrain VERTEX.spv PIXEL.spv OUT
// It has push and specialisation constants, a view of part of a texture array, a separate sampler, instanced
// strips, a flipped viewport, a scissor, reversed depth, and an sRGB and a packed target. The last draw
// blends.
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace {

constexpr VkExtent2D frame_size{128, 80};
constexpr std::array target_formats{VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                    VK_FORMAT_D32_SFLOAT};
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

struct Push {
    std::array<float, 8> turn{0.21F, 0.06F, -0.09F, 0.24F, 0.3F, 0.1F};
    std::array<float, 4> tint{0.9F, 0.8F, 0.7F, 1};
    float row = 0;
};

VkDevice device = nullptr;

void check(VkResult result) {
    if (result == VK_SUCCESS) return;
    std::fprintf(stderr, "Vulkan gave %d\n", result);
    std::exit(1);
}

/// The program ends after one frame, so nothing is destroyed.
template <class Info, class Handle>
Handle create(VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              const Info& info) {
    Handle handle{};
    check(function(device, &info, nullptr, &handle));
    return handle;
}

/// lavapipe has one type of memory, which the host can map.
VkDeviceMemory allocate(VkDeviceSize size) {
    return create(vkAllocateMemory,
                  {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size});
}

VkImageView make_image(VkCommandBuffer commands, VkFormat format, VkExtent2D size, VkImageUsageFlags usage,
                       const VkImageSubresourceRange& viewed, VkImage& image) {
    const VkImageSubresourceRange all{viewed.aspectMask, 0, viewed.baseMipLevel + viewed.levelCount, 0,
                                      viewed.baseArrayLayer + viewed.layerCount};
    image = create(vkCreateImage, {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                   .imageType = VK_IMAGE_TYPE_2D,
                                   .format = format,
                                   .extent = {size.width, size.height, 1},
                                   .mipLevels = all.levelCount,
                                   .arrayLayers = all.layerCount,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .usage = usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    check(vkBindImageMemory(device, image, allocate(needs.size), 0));
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .newLayout = general,
                                       .image = image,
                                       .subresourceRange = all};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
    return create(vkCreateImageView,
                  {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                   .image = image,
                   .viewType = all.layerCount > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                   .format = format,
                   .subresourceRange = viewed});
}

/// Each level has a colour of its own, so that no other mips would pass. The view leaves out level 0 and
/// layer 0, and the chain stops short.
VkImageView make_layers(VkCommandBuffer commands) {
    VkImage image{};
    VkImageView view = make_image(commands, VK_FORMAT_R8G8B8A8_SRGB, {64, 64},
                                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                  {VK_IMAGE_ASPECT_COLOR_BIT, 1, 2, 1, 3}, image);
    constexpr VkDeviceSize bytes = 1 << 17;
    VkBuffer buffer = create(vkCreateBuffer, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                              .size = bytes,
                                              .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT});
    VkDeviceMemory memory = allocate(2 * bytes);
    check(vkBindBufferMemory(device, buffer, memory, 0));
    void* mapped = nullptr;
    check(vkMapMemory(device, memory, 0, bytes, 0, &mapped));
    VkDeviceSize at = 0;
    for (std::uint32_t level = 0; level < 3; ++level) {
        const std::uint32_t side = 64 >> level;
        const VkBufferImageCopy copy{.bufferOffset = 4 * at,
                                     .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 4},
                                     .imageExtent = {side, side, 1}};
        vkCmdCopyBufferToImage(commands, buffer, image, general, 1, &copy);
        for (std::uint32_t i = 0; i < 4 * side * side; ++i) {
            const std::uint32_t red = 90 + 60 * ((i % side / 4 + i / side / 8) % 2);
            static_cast<std::uint32_t*>(mapped)[at++] =
                red | (60 + 40 * (i / side / side)) << 8 | (200 - 50 * level) << 16 | 255U << 24;
        }
    }
    vkUnmapMemory(device, memory);
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         1, &barrier, 0, nullptr, 0, nullptr);
    return view;
}

/// Floats that count up from 0 in steps of 1/128.
VkBuffer make_ramp() {
    constexpr std::uint32_t count = 128;
    VkBuffer buffer = create(vkCreateBuffer, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                              .size = sizeof(float) * count,
                                              .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
    VkDeviceMemory memory = allocate(4096);
    check(vkBindBufferMemory(device, buffer, memory, 0));
    void* mapped = nullptr;
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    for (std::uint32_t i = 0; i < count; ++i) static_cast<float*>(mapped)[i] = static_cast<float>(i) / count;
    vkUnmapMemory(device, memory);
    return buffer;
}

VkPipelineLayout bind_layers(VkCommandBuffer commands) {
    const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
        {{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {1, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
    const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, 1},
                                                     {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1}}};
    VkDescriptorSetLayout set_layout =
        create(vkCreateDescriptorSetLayout, {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = 3,
                                             .pBindings = bindings.data()});
    VkDescriptorPool pool =
        create(vkCreateDescriptorPool, {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 3,
                                        .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                             &set_layout};
    VkDescriptorSet set{};
    check(vkAllocateDescriptorSets(device, &wanted, &set));
    const VkDescriptorImageInfo bound{
        create(vkCreateSampler, {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = VK_FILTER_LINEAR,
                                 .minFilter = VK_FILTER_LINEAR,
                                 .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                 .addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                 .maxLod = VK_LOD_CLAMP_NONE}),
        make_layers(commands), general};
    const VkDescriptorBufferInfo ramp{make_ramp(), 64, 16};
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         nullptr,
                                         set,
                                         binding.binding,
                                         0,
                                         1,
                                         binding.descriptorType,
                                         &bound,
                                         &ramp};
        vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
    const VkPushConstantRange range{both_stages, 0, sizeof(Push)};
    VkPipelineLayout layout = create(vkCreatePipelineLayout, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                              nullptr, 0, 1, &set_layout, 1, &range});
    const std::uint32_t further = 128;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 1, &further);
    return layout;
}

VkRenderPass begin_pass(VkCommandBuffer commands) {
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): each is set below.
    std::array<VkAttachmentDescription, 3> attachments{};
    std::array<VkImageView, 3> views{};
    for (std::size_t i = 0; i < 3; ++i) {
        attachments[i] = {.format = target_formats[i],
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                          .finalLayout = general};
        VkImage image{};
        const VkImageAspectFlags aspect = i < 2 ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
        views[i] = make_image(
            commands, target_formats[i], frame_size,
            i < 2 ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
            {aspect, 0, 1, 0, 1}, image);
    }
    const std::array<VkAttachmentReference, 3> used{{{0, general}, {1, general}, {2, general}}};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 2, .pColorAttachments = used.data(), .pDepthStencilAttachment = &used[2]};
    VkRenderPass pass = create(vkCreateRenderPass, {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 3,
                                                    attachments.data(), 1, &subpass});
    VkFramebuffer framebuffer =
        create(vkCreateFramebuffer, {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 3,
                                     views.data(), frame_size.width, frame_size.height, 1});
    const std::array<VkClearValue, 3> clear{VkClearValue{.color = {{0.2F, 0.4F, 0.8F, 1}}}};
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      nullptr,
                                      pass,
                                      framebuffer,
                                      {{}, frame_size},
                                      3,
                                      clear.data()};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    return pass;
}

VkPipelineShaderStageCreateInfo read_stage(const char* path, VkShaderStageFlagBits stage) {
    static constexpr float sharpness = 3.5F;
    static constexpr VkSpecializationMapEntry entry{7, 0, 4};
    static constexpr VkSpecializationInfo constants{1, &entry, 4, &sharpness};
    std::ifstream file(path, std::ios::binary);
    const std::string code(std::istreambuf_iterator<char>(file), {});
    VkShaderModule module =
        create(vkCreateShaderModule, {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                      reinterpret_cast<const std::uint32_t*>(code.data())});
    return {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main", &constants};
}

VkPipeline make_pipeline(const std::array<VkPipelineShaderStageCreateInfo, 2>& stages,
                         VkPipelineLayout layout, VkRenderPass pass, bool blends) {
    const VkViewport viewport{4, 78, 120, -76, 0, 1};
    const VkRect2D scissor{{9, 0}, {110, 72}};
    const VkPipelineColorBlendAttachmentState blend{.blendEnable = blends ? VK_TRUE : VK_FALSE,
                                                    .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                    .colorWriteMask = 15};
    const std::array both{blend, blend};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo window{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VK_CULL_MODE_FRONT_BIT,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        VK_TRUE,
        VK_TRUE,
        VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendStateCreateInfo colour{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 2,
        .pAttachments = both.data()};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            2,
                                            stages.data(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &window,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &colour,
                                            nullptr,
                                            layout,
                                            pass};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(device, nullptr, 1, &info, nullptr, &pipeline));
    return pipeline;
}

void open_lavapipe() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo about{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    VkInstance instance{};
    check(vkCreateInstance(&about, nullptr, &instance));
    std::array<VkPhysicalDevice, 16> all{};
    std::uint32_t count = all.size();
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()));
    for (std::uint32_t i = 0; i < count && device == nullptr; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            check(vkCreateDevice(all[i], &info, nullptr, &device));
    }
    check(device != nullptr ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    open_lavapipe();
    const auto get_api = reinterpret_cast<pRENDERDOC_GetAPI>(
        dlsym(dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), "RENDERDOC_GetAPI"));
    RENDERDOC_API_1_1_2* renderdoc = nullptr;
    if (get_api == nullptr ||
        get_api(eRENDERDOC_API_Version_1_1_2, reinterpret_cast<void**>(&renderdoc)) == 0)
        return 1;
    renderdoc->SetCaptureFilePathTemplate(argv[3]);
    renderdoc->StartFrameCapture(nullptr, nullptr);

    const VkCommandBufferAllocateInfo wanted{
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
        create(vkCreateCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device, &wanted, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    VkPipelineLayout layout = bind_layers(commands);
    VkRenderPass pass = begin_pass(commands);
    const std::array stages{read_stage(argv[1], VK_SHADER_STAGE_VERTEX_BIT),
                            read_stage(argv[2], VK_SHADER_STAGE_FRAGMENT_BIT)};
    for (int band = 0; band < 4; ++band) {
        const Push push{.row = 4.0F * static_cast<float>(band)};
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                          make_pipeline(stages, layout, pass, band == 3));
        vkCmdPushConstants(commands, layout, both_stages, 0, sizeof push, &push);
        vkCmdDraw(commands, 18, 8, 0, 0);
    }
    vkCmdEndRenderPass(commands);
    check(vkEndCommandBuffer(commands));

    VkQueue queue{};
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, nullptr));
    check(vkQueueWaitIdle(queue));
    std::quick_exit(renderdoc->EndFrameCapture(nullptr, nullptr) == 1 ? 0 : 1);
}

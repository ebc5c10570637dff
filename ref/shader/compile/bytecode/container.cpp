#include <fmt/core.h>

#include <map>

#include "shader/compile/bytecode/fields.hpp"

/// The container of DXBC and DXIL. Its chunks are not documented, and are read as vkd3d and DXC write them.
namespace gt::bytecode {
namespace {

/// ISG1 and OSG1 have a stream in front of each entry, and a precision after it.
std::vector<Varying> read_signature(const Fields& chunk, bool extended) {
    std::vector<Varying> all;
    for (std::size_t at : chunk.entries(chunk.word(4), chunk.word(0), extended ? 32 : 24)) {
        at += extended ? 4 : 0;
        std::string semantic = chunk.text(chunk.word(at));
        for (char& c : semantic) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;

        all.push_back(
            {semantic + std::to_string(chunk.word(at + 4)), chunk.word(at + 16), chunk.word(at + 20) & 15U});
    }
    return all;
}

void read_definitions(const Fields& chunk, Records& records) {
    constexpr std::uint32_t constant_buffer = 0;
    constexpr std::uint32_t sampler = 3;
    constexpr std::uint32_t variable_is_used = 2;
    const std::uint32_t version = chunk.half(16);
    std::map<std::string, Resource> buffers;
    for (const std::size_t at : chunk.entries(chunk.word(12), chunk.word(8), version >= 0x501 ? 40 : 32)) {
        const std::uint32_t kind = chunk.word(at + 4);
        const Resource resource{chunk.text(chunk.word(at)), kind == sampler ? 's' : 't', chunk.word(at + 20),
                                version >= 0x501 ? chunk.word(at + 32) : 0, chunk.word(at + 24)};
        if (kind == constant_buffer) {
            buffers[resource.name] = resource;
        } else {
            records.resources.push_back(resource);
        }
    }
    ConstantReader reader(chunk, records.constants);
    for (const std::size_t at : chunk.entries(chunk.word(4), chunk.word(0), 24)) {
        const auto bound = buffers.extract(chunk.text(chunk.word(at)));
        if (bound.empty()) continue;
        for (const std::size_t variable :
             chunk.entries(chunk.word(at + 8), chunk.word(at + 4), version >= 0x500 ? 40 : 24)) {
            const std::int64_t first = chunk.word(variable + 4) / 4;
            reader.add({.name = chunk.text(chunk.word(variable)),
                        .used = (chunk.word(variable + 12) & variable_is_used) != 0,
                        .buffer = bound.mapped().slot,
                        .space = bound.mapped().space},
                       chunk.word(variable + 16), ConstantReader::Packing::offsets, first,
                       first + chunk.word(variable + 8) / 4, chunk.word(variable + 20));
        }
    }
}

void read_version(const Fields& code, Records& records) {
    const std::uint32_t stage = code.half(2);
    if (stage > 1) code.fail("we do not read geometry, hull, domain or compute stages");
    records.stage = stage == 0 ? ShaderStage::pixel : ShaderStage::vertex;
    records.profile =
        fmt::format("{}s_{}_{}", stage == 0 ? 'p' : 'v', code.half(0) >> 4U & 15U, code.half(0) & 15U);
}

}  // namespace

Records read_container(const Fields& file) {
    if (file.word(24) != file.size())
        file.fail(fmt::format("it should have {} bytes, and has {}; the file is damaged or cut short",
                              file.word(24), file.size()));
    std::map<std::string, Fields, std::less<>> chunks;
    for (const std::size_t entry : file.entries(32, file.word(28), 4)) {
        const std::size_t at = file.word(entry);
        for (const char* tag : {"SHDR", "SHEX", "DXIL", "RDEF", "STAT", "ISGN", "ISG1", "OSGN", "OSG1"}) {
            if (file.has_tag(at, tag))
                chunks.emplace(tag, file.part(at + 8, file.word(at + 4), fmt::format("its {}", tag)));
        }
    }
    Records records{.format = chunks.contains("DXIL") ? Records::Format::dxil : Records::Format::dxbc};
    for (const auto& [tag, chunk] : chunks) {
        if (tag == "SHDR" || tag == "SHEX" || tag == "DXIL") read_version(chunk, records);
        if (tag == "RDEF") read_definitions(chunk, records);
        if (tag.starts_with("ISG")) records.inputs = read_signature(chunk, tag.ends_with('1'));
        if (tag.starts_with("OSG")) records.outputs = read_signature(chunk, tag.ends_with('1'));
        // Its first number is what Microsoft's listing calls instruction slots. DXIL's STAT holds something
        // else.
        if (tag == "STAT" && records.format == Records::Format::dxbc)
            records.counts = {.slots = static_cast<int>(chunk.word(0) & 0xFFFFFFU),
                              .temporaries = static_cast<int>(chunk.word(4) & 0xFFFFFFU)};
    }
    if (records.profile.empty())
        file.fail("this container holds no shader; give one compiled vertex or pixel shader");
    return records;
}

}  // namespace gt::bytecode

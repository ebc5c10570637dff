#include "app/cli/diff_parts.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "exchange/import/dumped_frame.hpp"
#include "judge/frame_diff.hpp"
#include "load/shader/whole_file.hpp"
#include "unreal/asset.hpp"

namespace gt::cli {
namespace {

PartsDiff diff_captured_frames(const PartsRequest& request, const Context& context) {
    if (!request.scene.empty() || request.hints.adds_text())
        throw InputError(
            "--scene, --prelude, --include and --define are for materials and shaders, not frames");
    return diff_frames(request.old_file, request.new_file, context.simd, progress("draws"));
}

struct KindOfParts {
    std::string_view name;  // "an Unreal asset"
    bool (*holds)(const std::filesystem::path& file);
    PartsDiff (*compare)(const PartsRequest& request, const Context& context);
};

constexpr std::array<KindOfParts, 3> kinds_of_parts{
    {{"an Unreal asset", unreal::is_asset_path, diff_assets},
     {"a shader", is_shader_file, diff_shaders},
     {"a captured frame", is_captured_frame, diff_captured_frames}}};

}  // namespace

bool is_no_file(const std::filesystem::path& file) { return file == "/dev/null" || file == "nul"; }

std::optional<PartsDiff> diff_parts(const PartsRequest& request, const Context& context) {
    for (const KindOfParts& kind : kinds_of_parts) {
        const bool is_old = kind.holds(request.old_file);
        const bool is_new = kind.holds(request.new_file);
        if (!is_old && !is_new) continue;
        if (is_old != is_new && !is_no_file(is_old ? request.new_file : request.old_file)) {
            throw InputError(fmt::format("{} is {} and {} is not; give two files of one kind",
                                         to_utf8(is_old ? request.old_file : request.new_file), kind.name,
                                         to_utf8(is_old ? request.new_file : request.old_file)));
        }
        PartsDiff diff = kind.compare(request, context);
        diff.old_file = to_utf8(request.old_file);
        diff.new_file = to_utf8(request.new_file);
        return diff;
    }
    return std::nullopt;
}

}  // namespace gt::cli

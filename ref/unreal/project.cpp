#include "unreal/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/find_file.hpp"
#include "core/folder_entries.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "unreal/limits.hpp"

namespace gt::unreal {

namespace fs = std::filesystem;

/// Where the paths that the assets of one folder hold may lead.
struct Mounts {
    std::vector<fs::path> above;                   // The Content folders above it, nearest first.
    fs::path game;                                 // The project's own, if it can be told.
    std::multimap<std::string, fs::path> plugins;  // By name, in lower case.
};

namespace {

bool is_epics_mount(std::string_view mount) {
    static const std::set<std::string_view> mounts{"engine",
                                                   "script",
                                                   "interchangeassets",
                                                   "interchange",
                                                   "bridge",
                                                   "fab",
                                                   "pcg",
                                                   "usdimporter",
                                                   "datasmithcontent",
                                                   "landmass",
                                                   "water",
                                                   "niagara",
                                                   "paper2d",
                                                   "gltfimporter",
                                                   "gltfexporter",
                                                   "speedtreeimporter",
                                                   "virtualheightfieldmesh"};
    return mounts.contains(mount);
}

/// "/Game/A/B.B" gives "game" and "A/B".
std::pair<std::string, std::string> split_mount(std::string_view path) {
    path = path.substr(0, path.find('.'));
    if (path.starts_with('/')) path.remove_prefix(1);
    const std::size_t slash = std::min(path.find('/'), path.size());
    const std::string_view rest = path.substr(slash);
    return {lower_case(path.substr(0, slash)),
            std::string(rest.substr(std::min(rest.find_first_not_of("/\\"), rest.size())))};
}

bool is_named(const fs::path& path, std::string_view name) {
    return lower_case(to_utf8(path.filename())) == name;
}

/// The stem of the folder's first file with this extension; empty if it has none.
std::string descriptor_in(const fs::path& folder, std::string_view extension) {
    for (const fs::path& entry : entries_if_readable(folder))
        if (extension_of(entry) == extension) return lower_case(to_utf8(entry.stem()));
    return {};
}

void add_plugins(const fs::path& folder, Mounts& mounts, int depth) {
    const std::string name = descriptor_in(folder, ".uplugin");
    if (const fs::path content = path_as_on_disk(folder, "Content"); is_folder(content)) {
        mounts.plugins.emplace(name.empty() ? lower_case(to_utf8(folder.filename())) : name, content);
    } else if (name.empty() && depth < 4) {
        for (const fs::path& entry : entries_if_readable(folder))
            if (is_folder(entry)) add_plugins(entry, mounts, depth + 1);
    }
}

/// `content` is the nearest Content folder above some asset.
Mounts mounts_from(const fs::path& content) {
    Mounts mounts;
    fs::path root;
    for (fs::path folder = content; folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_named(folder, "content")) mounts.above.push_back(folder);
        if (is_named(folder, "plugins") && root.empty()) root = folder.parent_path();
        if (!descriptor_in(folder, ".uproject").empty()) {
            root = folder;
            break;
        }
    }
    if (root.empty()) root = content.parent_path();
    mounts.game = path_as_on_disk(root, "Content");
    add_plugins(path_as_on_disk(root, "Plugins"), mounts, 0);
    if (const std::string own = descriptor_in(content.parent_path(), ".uplugin");
        !own.empty() && !mounts.plugins.contains(own))
        mounts.plugins.emplace(own, content);
    return mounts;
}

/// The nearest Content folder. Outside one, the folder that the package's own path implies, or else the
/// file's.
fs::path content_folder(const Asset& asset) {
    const fs::path file = fs::absolute(asset.file).lexically_normal();
    for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path())
        if (is_named(folder, "content")) return folder;
    fs::path folder = file.parent_path();
    for (fs::path inside = path_from_utf8(split_mount(asset.package).second).parent_path();
         inside.has_relative_path(); inside = inside.parent_path(), folder = folder.parent_path()) {
        if (!is_named(folder, lower_case(to_utf8(inside.filename())))) return file.parent_path();
    }
    return folder;
}

/// Paths stay relative if the user's was.
fs::path spelt_like(const fs::path& path, const fs::path& model) {
    return model.is_absolute() ? path : path.lexically_proximate(fs::current_path());
}

}  // namespace

struct Project::State {
    struct Read {
        Asset asset;
        std::string error;
    };

    const Read& read(const fs::path& file) {
        const fs::path place = fs::absolute(file).lexically_normal();
        return *assets.get(to_utf8(place), [&] {
            auto result = std::make_shared<Read>();
            try {
                result->asset = read_asset(substitutes.contains(place) ? substitutes.at(place) : file);
                result->asset.file = file;
            } catch (const InputError& error) {
                result->error = error.what();
            }
            const std::scoped_lock lock(mutex);
            files.insert(file);
            return result;
        });
    }

    const Mounts& mounts_of(const fs::path& content) {
        return *mounts.get(to_utf8(content), [&] { return std::make_shared<Mounts>(mounts_from(content)); });
    }

    /// One step: a redirector is not followed.
    Found locate(std::string_view path, const Asset& from) {
        const auto [mount, inside] = split_mount(path);
        const fs::path content = content_folder(from);
        return *located.get(
            fmt::format("{}\n{}\n{}", to_utf8(content), mount, inside), [&, m = mount, i = inside] {
                return std::make_shared<Found>(
                    search(value_text(Reference{std::string(path)}), m, i, content, from.file));
            });
    }

    Found search(const std::string& path, const std::string& mount, const std::string& inside,
                 const fs::path& content, const fs::path& model) {
        const Mounts& known = mounts_of(content);
        std::vector<fs::path> folders;
        if (mount == "game") folders.push_back(known.game);
        for (auto [plugin, end] = known.plugins.equal_range(mount); plugin != end; ++plugin)
            folders.push_back(plugin->second);
        if (folders.empty() && is_epics_mount(mount))
            return {.is_epics = true, .problem = fmt::format("{} is Epic's, and in no project", path)};
        const bool is_mounted = !folders.empty();
        // A copy of a Content folder has no .uproject or .uplugin to name it.
        folders.insert(folders.end(), known.above.begin(), known.above.end());
        folders.push_back(content);
        for (const fs::path& folder : folders) {
            auto file = find_file(folder, inside + ".uasset");
            if (!file && known.above.empty()) file = find_file(folder, asset_name(inside) + ".uasset");
            if (!file) continue;
            const Read& found = read(spelt_like(*file, model));
            return found.error.empty() ? Found{.asset = &found.asset} : Found{.problem = found.error};
        }
        if (!is_mounted) {
            return {.may_be_epics = true,
                    .problem =
                        fmt::format("{} is in a plugin that this project lacks; copy the plugin into {}",
                                    path, to_utf8(spelt_like(known.game.parent_path() / "Plugins", model)))};
        }
        const fs::path expected =
            (is_folder(folders[0]) ? folders[0] : content) / path_from_utf8(inside + ".uasset");
        return {.problem = fmt::format("{} is missing; restore it as {}", path,
                                       to_utf8(spelt_like(expected, model)))};
    }

    std::map<fs::path, fs::path> substitutes;
    OnceCache<Read> assets;
    OnceCache<Mounts> mounts;
    OnceCache<Found> located;
    std::mutex mutex;
    std::set<fs::path> files;
};

Project::Project() : state_(std::make_unique<State>()) {}
Project::~Project() = default;

void Project::substitute(const fs::path& place, const fs::path& file) {
    state_->substitutes[fs::absolute(place).lexically_normal()] = file;
}

const Asset& Project::open_as_stored(const fs::path& file) {
    const State::Read& read = state_->read(file);
    if (!read.error.empty()) throw InputError(read.error);
    return read.asset;
}

const Asset& Project::open(const fs::path& file) {
    const Asset& asset = open_as_stored(file);
    if (asset.kind != AssetKind::redirector) return asset;
    const Found target = find(asset.parent, asset);
    if (!target.asset)
        throw InputError(fmt::format("{}: it redirects to another asset: {}", to_utf8(file), target.problem));
    return *target.asset;
}

Found Project::find(std::string_view path, const Asset& from) {
    if (path.empty()) return {.problem = "none is set; choose one in the editor"};
    Found found = state_->locate(path, from);
    for (int hops = 0; found.asset && found.asset->kind == AssetKind::redirector; ++hops) {
        if (hops == limit::depth) {
            return {.problem = fmt::format(
                        "the redirectors from {} form a cycle; restore the asset from version control",
                        value_text(Reference{std::string(path)}))};
        }
        found = state_->locate(found.asset->parent, *found.asset);
    }
    return found;
}

std::vector<fs::path> Project::files_beside(const Asset& asset) {
    const fs::path content = content_folder(asset);
    const Mounts& mounts = state_->mounts_of(content);
    std::set<fs::path> folders{content};
    if (!mounts.above.empty()) {
        folders.insert(mounts.game);
        for (const auto& [name, folder] : mounts.plugins) folders.insert(folder);
    }
    std::set<fs::path> files;
    for (const fs::path& folder : folders) {
        // Outside a Content folder there is no project to search, and the folder may be a home or a drive.
        for (const fs::path& file : mounts.above.empty() ? entries_if_readable(folder) : asset_files(folder))
            if (is_asset_path(file)) files.insert(spelt_like(file, asset.file));
    }
    return {files.begin(), files.end()};
}

fs::path Project::folder_of(const fs::path& file) {
    const fs::path content = content_folder({.file = file});
    const Mounts& mounts = state_->mounts_of(content);
    return mounts.above.empty() ? content : mounts.game;
}

std::vector<fs::path> Project::files_read() const {
    const std::scoped_lock lock(state_->mutex);
    return {state_->files.begin(), state_->files.end()};
}

std::vector<fs::path> asset_files(const fs::path& folder) {
    std::vector<fs::path> files;
    std::set<fs::path> linked;
    std::error_code error;
    constexpr auto options =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator at(folder, options, error), end; !error && at != end;
         at.increment(error)) {
        std::error_code ignored;
        const fs::path& path = at->path();
        const bool is_hidden = to_utf8(path.filename()).starts_with('.');
        if (!at->is_directory(ignored)) {
            if (!is_hidden && is_asset_path(path)) files.push_back(path);
            continue;
        }
        // Beside Content, these hold the editor's autosaves and cooked copies.
        const bool is_derived = (is_named(path, "saved") || is_named(path, "intermediate")) &&
                                is_folder(path_as_on_disk(path.parent_path(), "Content"));
        const bool is_repeat =
            at->is_symlink(ignored) && (!linked.insert(fs::canonical(path, ignored)).second ||
                                        to_utf8(fs::canonical(path.parent_path(), ignored) / "")
                                            .starts_with(to_utf8(fs::canonical(path, ignored) / "")));
        if (is_hidden || is_derived || is_repeat) at.disable_recursion_pending();
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace gt::unreal

#include "judge/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"
#include "core/text.hpp"
#include "core/toml/setting.hpp"
#include "core/toml/toml_string.hpp"

namespace gt {

const EmbeddedFiles& profile_files();

namespace {

constexpr int profile_format = 2;

template <class Owner>
struct ProfileNumber {
    std::string_view key;
    double Owner::*member;
    double most;  // Far beyond any device; bounds that wide would say nothing.
};

constexpr std::array<ProfileNumber<Tolerances>, 15> profile_numbers{{
    {"snap_pixels", &Tolerances::snap_pixels, 1},
    {"float_ulps", &Tolerances::float_ulps, 1 << 20},
    {"lod_below", &Tolerances::lod_below, 4},
    {"lod_above", &Tolerances::lod_above, 4},
    {"texel_offset", &Tolerances::texel_offset, 1},
    {"filter_unorm8", &Tolerances::filter_unorm8, 1},
    {"filter_srgb", &Tolerances::filter_srgb, 1},
    {"filter_wide", &Tolerances::filter_wide, 1},
    {"filter_relative", &Tolerances::filter_relative, 1},
    {"srgb_decode", &Tolerances::srgb_decode, 1},
    {"block_absolute", &Tolerances::block_absolute, 1},
    {"block_relative", &Tolerances::block_relative, 1},
    {"anisotropy_share", &Tolerances::anisotropy_share, 1},
    {"unorm_write_codes", &Tolerances::unorm_write_codes, 255},
    {"srgb_write_codes", &Tolerances::srgb_write_codes, 255},
}};
static_assert(sizeof(Tolerances) == (profile_numbers.size() + 1) * sizeof(double) +
                                        sizeof(FunctionTolerances) + sizeof(AnisotropyTolerances),
              "list the new member above");

// Since format 2. A profile of format 1 has their defaults.
constexpr std::array<ProfileNumber<FunctionTolerances>, 5> function_numbers{{
    {"divide_steps", &FunctionTolerances::divide_steps, 1 << 20},
    {"exp2_steps", &FunctionTolerances::exp2_steps, 1 << 20},
    {"log2_error", &FunctionTolerances::log2_error, 1},
    {"sin_cos_error", &FunctionTolerances::sin_cos_error, 1},
    {"inverse_trig_error", &FunctionTolerances::inverse_trig_error, 1},
}};

// Each is false in a profile that lacks it.
constexpr std::array<std::pair<std::string_view, bool FunctionTolerances::*>, 7> function_flags{{
    {"half_precision", &FunctionTolerances::half_precision},
    {"half_precision_only_es", &FunctionTolerances::half_precision_only_es},
    {"halves_round_to_nearest", &FunctionTolerances::halves_round_to_nearest},
    {"reversed_smoothstep", &FunctionTolerances::reversed_smoothstep},
    {"reversed_clamp", &FunctionTolerances::reversed_clamp},
    {"keeps_denormal_texels", &FunctionTolerances::keeps_denormal_texels},
    {"reads_by_quad", &FunctionTolerances::reads_by_quad},
}};

constexpr std::array<ProfileNumber<AnisotropyTolerances>, 3> anisotropy_numbers{{
    {"anisotropy_lod", &AnisotropyTolerances::lod_levels, 1},
    {"anisotropy_step", &AnisotropyTolerances::step, 1},
    {"anisotropy_weights", &AnisotropyTolerances::weights, 1},
}};
constexpr std::string_view gradients_key = "anisotropy_gradients";
constexpr std::string_view filter_key = "anisotropy_filter";
constexpr std::array<std::string_view, 3> filter_names{"unknown", "box", "ewa"};

constexpr std::string_view lod_formula_key = "lod_formula";
constexpr std::array<std::string_view, 3> lod_formula_names{"longer_derivative", "ellipse", "either"};

/// The `value` of the table `key`, whose `source` goes into the profile.
Setting sourced_value(const Setting& root, std::string_view key, Profile& profile) {
    const Setting table = root[key];
    table.required("a table with a value and a source").allow({"value", "source"});
    const std::string source = table["source"].prose();
    if (source.empty()) table["source"].fail("is empty; say how the value was found");
    profile.sources[std::string(key)] = source;
    return table["value"].required("the device's figure");
}

template <class Owner, std::size_t count>
void read_numbers(const Setting& root, const std::array<ProfileNumber<Owner>, count>& numbers, Owner& owner,
                  Profile& profile) {
    for (const auto& [key, member, most] : numbers)
        owner.*member = sourced_value(root, key, profile).number(0, 0, most);
}

void read_functions(const Setting& root, int format, Profile& profile) {
    FunctionTolerances& functions = profile.tolerances.functions;
    for (const auto& [key, member] : function_flags) {
        profile.sources[std::string(key)] = "Not measured.";
        if (root[key]) functions.*member = sourced_value(root, key, profile).flag(false);
    }
    if (format == 1) {
        for (const auto& number : function_numbers)
            profile.sources[std::string(number.key)] = "Not measured: what Vulkan or Direct3D allows.";
        return;
    }
    read_numbers(root, function_numbers, functions, profile);
}

void read_anisotropy(const Setting& root, int format, Profile& profile) {
    if (format == 1) {
        for (const auto& number : anisotropy_numbers)
            profile.sources[std::string(number.key)] = "Not measured.";
        profile.sources[std::string(filter_key)] = profile.sources[std::string(gradients_key)] =
            "Not measured.";
        return;
    }
    AnisotropyTolerances& anisotropy = profile.tolerances.anisotropy;
    anisotropy.filter =
        static_cast<AnisotropicFilter>(sourced_value(root, filter_key, profile).choice(filter_names, 0));
    read_numbers(root, anisotropy_numbers, anisotropy, profile);
    anisotropy.explicit_gradients = sourced_value(root, gradients_key, profile).flag(true);
}

/// How much of a device's name a pattern spells out, or 0 if it does not fit. `*` stands for any text.
std::size_t device_match(const std::string& name, const std::string& pattern) {
    std::size_t at = 0;
    for (std::size_t first = 0; first < pattern.size();) {
        const std::size_t end = std::min(pattern.find('*', first), pattern.size());
        at = name.find(pattern.substr(first, end - first), at);
        if (at == std::string::npos) return 0;
        at += end - first;
        first = end + 1;
    }
    return pattern.size();
}

/// With the fields that it lacks taken from the shipped profile that `based_on` names.
DocumentNode profile_document(std::string_view toml, const std::string& file) {
    DocumentNode document = parse_document(toml, file);
    const Setting based_on = Setting(document, file)["based_on"];
    if (!based_on) return document;
    const auto base = profile_files().find(lower_case(based_on.text()) + ".toml");
    if (base == profile_files().end()) based_on.refuse("the name of a shipped profile, such as generic");

    std::vector<DocumentNode>& fields = document.children;
    std::erase_if(fields, [](const DocumentNode& field) { return field.key == "based_on"; });
    DocumentNode inherited = profile_document(base->second, std::string(base->first));
    for (DocumentNode& field : inherited.children) {
        const bool given = std::ranges::count(fields, field.key, &DocumentNode::key) > 0;
        if (field.kind == DocumentNode::Kind::table && !given) fields.push_back(std::move(field));
    }
    return document;
}

}  // namespace

Profile parse_profile(std::string_view toml, const std::string& file) {
    const DocumentNode document = profile_document(toml, file);
    const Setting root(document, file);
    const int format = root["format"].required("the format's number").whole(1, 1, profile_format);
    std::vector<std::string_view> keys{"format", "name", "description", "devices", lod_formula_key};
    for (const auto& number : profile_numbers) keys.push_back(number.key);
    if (format >= 2) {
        for (const auto& number : function_numbers) keys.push_back(number.key);
        for (const auto& number : anisotropy_numbers) keys.push_back(number.key);
        for (const auto& flag : function_flags) keys.push_back(flag.first);
        keys.insert(keys.end(), {filter_key, gradients_key});
    }
    root.allow(keys);

    Profile profile{.name = root["name"].required("the profile's name").prose()};
    profile.description = root["description"].prose();
    for (const Setting& device : root["devices"].entries()) profile.devices.push_back(device.prose());
    profile.tolerances.lod_formula =
        static_cast<LodFormula>(sourced_value(root, lod_formula_key, profile).choice(lod_formula_names, 0));
    read_numbers(root, profile_numbers, profile.tolerances, profile);
    read_functions(root, format, profile);
    read_anisotropy(root, format, profile);
    return profile;
}

std::string profile_text(const Profile& profile) {
    std::string devices;
    for (const std::string& device : profile.devices) {
        devices += (devices.empty() ? "" : ", ") + toml_string(device);
    }
    std::string text =
        fmt::format("format = {}\nname = {}\ndescription = {}\ndevices = [{}]\n", profile_format,
                    toml_string(profile.name), toml_string(profile.description), devices);
    const auto append = [&](std::string_view key, const auto& value) {
        const auto source = profile.sources.find(std::string(key));
        text += fmt::format("\n[{}]\nvalue = {}\nsource = {}\n", key, value,
                            toml_string(source == profile.sources.end() ? "" : source->second));
    };
    append(lod_formula_key, toml_string(lod_formula_names.at(std::size_t(profile.tolerances.lod_formula))));
    for (const auto& number : profile_numbers) append(number.key, profile.tolerances.*number.member);
    for (const auto& number : function_numbers)
        append(number.key, profile.tolerances.functions.*number.member);
    for (const auto& [key, member] : function_flags) append(key, profile.tolerances.functions.*member);
    const AnisotropyTolerances& anisotropy = profile.tolerances.anisotropy;
    append(filter_key, toml_string(filter_names.at(std::size_t(anisotropy.filter))));
    for (const auto& number : anisotropy_numbers) append(number.key, anisotropy.*number.member);
    append(gradients_key, anisotropy.explicit_gradients);
    return text;
}

void refuse_to_replace_other_than_profile(const std::filesystem::path& file) {
    if (std::error_code no_file; std::filesystem::file_size(file, no_file) == 0 || no_file) return;
    try {
        reading_earlier_output([&] { parse_profile(read_text(file), to_utf8(file)); });
    } catch (const InputError&) {
        refuse_to_write(to_utf8(file) + ": is not a profile, and would be overwritten; name another file");
    }
}

void write_profile(const std::filesystem::path& file, const Profile& profile) {
    const std::string text = profile_text(profile);
    parse_profile(text, to_utf8(file));  // Never write what we would refuse to read.
    write_text(file, text);
}

const std::vector<Profile>& shipped_profiles() {
    static const std::vector<Profile> profiles = [] {
        std::vector<Profile> parsed;
        for (const auto& [name, text] : profile_files())
            parsed.push_back(parse_profile(text, std::string(name)));
        return parsed;
    }();
    return profiles;
}

Profile load_profile(std::string_view name_or_path) {
    std::string names;
    for (const Profile& profile : shipped_profiles()) {
        if (profile.name == lower_case(name_or_path)) return profile;
        names += profile.name + ", ";
    }
    const std::filesystem::path file = path_from_utf8(name_or_path);
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        throw InputError(fmt::format("there is no profile '{}'; give {}or a file written by calibrate",
                                     name_or_path, names));
    }
    return parse_profile(read_text(file), to_utf8(file));
}

const Profile& profile_for_device(std::string_view device) {
    const std::string name = lower_case(device);
    const Profile* best = &*std::ranges::find(shipped_profiles(), "generic", &Profile::name);
    std::size_t longest = 0;
    for (const Profile& profile : shipped_profiles()) {
        for (const std::string& pattern : profile.devices) {
            const std::size_t length = device_match(name, lower_case(pattern));
            if (length > longest) best = &profile;
            longest = std::max(longest, length);
        }
    }
    return *best;
}

}  // namespace gt

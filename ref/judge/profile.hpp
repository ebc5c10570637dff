#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "texture/tolerances.hpp"

namespace gt {

/// What one kind of device may do differently from the reference, and how we know.
struct Profile {
    std::string name;
    std::string description;
    std::vector<std::string>
        devices;  // It is picked for a device whose name holds one of these; `*` is any text.
    Tolerances tolerances;

    /// The derivation or measurement of each member of `tolerances`, under the member's name.
    std::map<std::string, std::string> sources;
};

/// The files of profiles/, which are compiled in.
const std::vector<Profile>& shipped_profiles();

/// A shipped profile by its name in any letter case, or else a file.
Profile load_profile(std::string_view name_or_path);

/// The shipped profile that names a capture's device_attribute most fully; `generic` if none does.
const Profile& profile_for_device(std::string_view device);

/// Every member of Tolerances must be there, with its source, or in the shipped profile that `based_on`
/// names. `file` is the place named in errors.
Profile parse_profile(std::string_view toml, const std::string& file);

std::string profile_text(const Profile& profile);

/// Refuses a file that holds anything but a profile.
void refuse_to_replace_other_than_profile(const std::filesystem::path& file);
void write_profile(const std::filesystem::path& file, const Profile& profile);

}  // namespace gt

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace gt {

/// How we know a file's transfer function.
enum class TransferBasis {
    stated,     // By the file, or by its format's specification.
    customary,  // An untagged PNG, JPEG, TGA or BMP is sRGB; floats in a DDS are linear.
    unknown     // Integers in a DDS with no sRGB label may be either. They are read as linear.
};

/// Pixels that a file holds besides its image: "mip 1", "mip 2", ... of a DDS, and "data window" of an
/// EXR with pixels outside its display window.
struct ImageExtra {
    std::string name;
    Image image;
};

/// All that a file holds, for those who must account for every part of it.
struct ImageFile {
    std::string format;  // As in "PNG, 16-bit RGBA".
    Image image;
    Transfer transfer = Transfer::linear;  // Of the colour channels. Alpha is always linear.
    TransferBasis basis = TransferBasis::stated;
    bool named_layers = false;  // The format can hold more than colour and alpha.
    std::vector<ImageExtra> extras;
    std::vector<std::string> notes;  // What was not read, or not applied.
};

ImageFile read_image_file(const std::filesystem::path& path);

}  // namespace gt

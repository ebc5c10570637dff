#pragma once

#include "image/image.hpp"

/// A capture's header may say, for each channel, in what render target its values were stored.
namespace gt {

void record_storage(Image& capture, const std::string& channel, const Encoding& storage);

/// Gives the channel that rounding, if the header has it.
bool recall_storage(const Image& capture, Channel& channel);

}  // namespace gt

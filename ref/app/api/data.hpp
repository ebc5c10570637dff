#pragma once

#include "core/error.hpp"
#include "core/error_message.hpp"
#include "exchange/capture/capture.hpp"
#include "groundtruth/error.hpp"
#include "groundtruth/frame.hpp"
#include "groundtruth/scene.hpp"
#include "load/load_scene.hpp"

/// What stands behind the public classes.
namespace groundtruth {

struct Scene::Data : gt::LoadedScene {};

struct Frame::Data : gt::Capture {};

/// Our own exception types are hidden in the library, where callers could not catch them by name.
template <class Work>
auto with_public_errors(const Work& work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        throw Error(gt::error_message(error));
    }
}

}  // namespace groundtruth

#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/view/file_watch.hpp"
#include "app/view/viewed_frame.hpp"
#include "load/load_scene.hpp"

namespace gt {

struct ViewOptions {
    std::filesystem::path scene;
    LoadOptions load;
    std::filesystem::path capture;  // Empty for none.
    std::filesystem::path layer_table;
    std::string profile;  // Empty: by the capture's device.
    bool simd = true;
};

/// The scene being viewed, kept in step with its files. For one thread at a time.
class ViewSession {
public:
    /// Throws InputError if the scene or the capture cannot be read.
    explicit ViewSession(ViewOptions options);

    /// Reads the files again if any has changed. If that fails, the last good scene stays, and the state
    /// holds the error.
    void refresh();

    /// The scene's name, notes, faults and error, and a revision that changes with each good reading.
    std::string state_json() const;

    /// `fault_name` may be empty. The last one asked for is kept.
    ViewedFrame& frame(std::string_view fault_name);

private:
    using Clock = std::chrono::steady_clock;

    void read();

    ViewOptions options_;
    FileWatch watch_;
    std::unique_ptr<ViewedInput> input_;
    std::unique_ptr<ViewedFrame> frame_;
    std::string profile_;
    std::vector<std::string> notes_;
    std::string revision_;
    std::string error_;
    Clock::time_point retry_at_;
};

}  // namespace gt

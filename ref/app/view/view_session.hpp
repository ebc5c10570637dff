#pragma once

#include <chrono>
#include <filesystem>
#include <list>
#include <memory>
#include <string>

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
    std::vector<std::filesystem::path> shaders;
};

/// The scene being viewed, kept in step with its files. For one thread at a time.
class ViewSession {
public:
    /// Throws InputError if the scene or the capture cannot be read.
    explicit ViewSession(ViewOptions options, std::vector<std::string> switches = {});

    /// Reads the files again if any has changed. If that fails, the last good scene stays, and the state
    /// holds the error.
    void refresh();

    /// The scene's name, notes, faults and error; a revision that changes with each good reading; and a count
    /// of the saves, good or not.
    std::string state_json() const;

    /// The shaders' text as it was last saved, their uniforms, and the camera.
    std::string scene_json() const;

    /// This one with static switches thrown, as switch_overrides takes them; itself for none. The last few
    /// asked for are kept. Throws InputError.
    ViewSession& with_switches(const std::string& switches);

    /// It stays whole when the files are read again.
    std::shared_ptr<const ViewedInput> input() const { return input_; }

    /// The last few asked for are kept.
    ViewedFrame& frame(const Variant& variant);

private:
    using Clock = std::chrono::steady_clock;

    void read();

    ViewOptions options_;
    std::vector<std::string> switches_;  // Overrides from the page.
    FileWatch watch_;
    std::shared_ptr<const ViewedInput> input_;
    std::list<ViewedFrame> frames_;                                             // The latest first.
    std::string uniform_tables_;                                                // As JSON.
    std::list<std::pair<std::string, std::shared_ptr<ViewSession>>> switched_;  // The latest first.
    std::string profile_;
    std::string revision_;
    int saves_ = 0;
    std::string error_;
    Clock::time_point retry_at_;
};

}  // namespace gt

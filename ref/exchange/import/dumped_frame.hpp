#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/json.hpp"
#include "image/image.hpp"

/// What dump_frame.py takes out of a RenderDoc capture: a folder with frame.json and a record of each draw.
namespace gt {

/// A capture, or a folder that dump_frame.py wrote.
bool is_captured_frame(const std::filesystem::path& path);

struct DumpRequest {
    /// `runs` lets neighbouring draws share one picture of their targets before them and one after, where
    /// replaying is slow. Their records then have a `run`.
    enum class Job { list, each, runs };
    Job job = Job::each;
    std::string draws;  // Event numbers and ranges FIRST-LAST, between commas. Empty for all.
    int shard = 1, shards = 1;
};

/// Names why a draw cannot be judged.
class DrawRefusal : public InputError {
public:
    DrawRefusal(int number, std::vector<std::string> why);

    int draw;
    std::vector<std::string> reasons;
};

class DumpedFrame {
public:
    /// A capture is replayed while its first draws are read. Throws InputError if it cannot be.
    DumpedFrame(const std::filesystem::path& frame, const DumpRequest& request);
    ~DumpedFrame();
    DumpedFrame(const DumpedFrame&) = delete;
    DumpedFrame& operator=(const DumpedFrame&) = delete;

    const Json& head() const { return head_; }

    /// Which replayed the capture, as a profile is picked by.
    std::string device() const;

    /// The event numbers of the draws that were asked for: in all shards, and in this one.
    const std::vector<int>& chosen() const { return chosen_; }
    std::vector<int> draws() const;

    /// Waits for the replay to come to it.
    Json draw(int number) const;

    /// This shard's draws in order, each alone or with the others of its run.
    void for_each_run(const std::function<void(std::span<const Json>)>& visit) const;

    /// A file that a record names.
    std::filesystem::path file(const Json& name) const;
    std::vector<std::uint32_t> words(const Json& name) const;

    /// One sample of a target, from its bands.
    Image picture(const Json& bands) const;

    /// A folder that goes when this does.
    std::filesystem::path scratch() const;

private:
    class Replay;

    std::unique_ptr<Replay> replay_;
    std::filesystem::path folder_;
    DumpRequest request_;
    Json head_;
    std::vector<int> chosen_;
};

/// Calls `read`, and words a record's lack of a key or a wrong type as an InputError.
template <class Read>
auto reading_records(const Read& read) {
    try {
        return read();
    } catch (const Json::exception& error) {
        throw InputError(std::string("the frame's folder is not as dump_frame.py writes it: ") +
                         error.what());
    }
}

}  // namespace gt

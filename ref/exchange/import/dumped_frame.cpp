#include "exchange/import/dumped_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <regex>
#include <thread>

#include "core/embedded.hpp"
#include "core/files.hpp"
#include "core/scratch_folder.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "core/toml/toml_string.hpp"
#include "image/read.hpp"
#include "load/wrong_file.hpp"

namespace gt {

const EmbeddedFiles& import_scripts();

namespace {

namespace fs = std::filesystem;

constexpr int dump_format = 2;

std::vector<int> draws_named(const std::string& words, std::vector<int> all) {
    if (words.empty()) return all;
    std::vector<std::array<int, 2>> ranges;
    const std::regex range("([0-9]{1,9})(?:-([0-9]{1,9}))?(?:,(?=.)|$)");
    std::smatch match;
    for (auto at = words.begin(); at != words.end(); at = match[0].second) {
        if (!std::regex_search(at, words.end(), match, range, std::regex_constants::match_continuous)) {
            throw InputError(fmt::format(
                "the draw is '{}'; it must be an event number, or a range such as 212-240", words));
        }
        ranges.push_back({std::stoi(match[1]), std::stoi(match[match[2].matched ? 2 : 1])});
    }
    std::vector<int> named;
    std::ranges::copy_if(all, std::back_inserter(named), [&](int draw) {
        return std::ranges::any_of(ranges,
                                   [&](const auto& ends) { return ends[0] <= draw && draw <= ends[1]; });
    });
    if (!named.empty()) return named;
    const bool many = all.size() > 30;
    if (many) all.resize(30);
    throw InputError(fmt::format("there is no draw {}; the folder has {}{}", words, fmt::join(all, ", "),
                                 many ? " and more" : ""));
}

}  // namespace

bool is_captured_frame(const fs::path& path) {
    std::error_code error;
    return lower_case(to_utf8(path.extension())) == ".rdc" || exists(path / "frame.json", error);
}

DrawRefusal::DrawRefusal(int number, std::vector<std::string> why)
    : InputError(fmt::format("draw {} cannot be judged: {}", number, fmt::join(why, "; "))),
      draw(number),
      reasons(std::move(why)) {}

/// The scratch folder, and the script if it runs.
class DumpedFrame::Replay {
public:
    Replay() = default;
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;

    /// Without its folder, a script that is still running stops at its next write.
    ~Replay() {
        std::error_code ignored;
        fs::rename(scratch / "dump", scratch / "unwanted", ignored);
        if (thread_.joinable()) thread_.join();
    }

    /// In the first Python that has RenderDoc. Once it has, the script makes the dump's folder.
    void start(const fs::path& capture, const DumpRequest& request) {
        for (const auto& [name, text] : import_scripts())
            write_text(scratch / (name == "dump_frame.py" ? "" : "frame_dump") / name, text);
        const char* const chosen = std::getenv("GROUNDTRUTH_PYTHON");
        const auto pythons = chosen != nullptr ? std::vector<std::string>{chosen}
                                               : std::vector<std::string>{"/usr/bin/python3", "python3"};
        running_ = true;
        thread_ = std::thread([this, pythons, capture, request] {
            constexpr std::array jobs{"list", "each", "runs"};
            for (const std::string& python : pythons) {
                run_and_wait({python, to_utf8(scratch / "dump_frame.py"), "--log", to_utf8(scratch / "log"),
                              "--job", jobs.at(static_cast<std::size_t>(request.job)), "--shard",
                              std::to_string(request.shard), std::to_string(request.shards), "--",
                              to_utf8(capture), to_utf8(scratch / "dump"), request.draws});
                if (std::error_code error; exists(scratch / "log", error)) break;
            }
            running_ = false;
        });
    }

    /// False if the script has ended without writing it.
    bool wait_for(const fs::path& file) const {
        while (running_ && !exists(file)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return exists(file);
    }

    /// What was printed last, which names the cause of a crash if anything does.
    std::string last_words() const {
        if (!exists(scratch / "log")) return {};
        const Bytes bytes = read_file(scratch / "log");
        std::string text(bytes.begin(), bytes.end());
        text.erase(text.find_last_not_of("\r\n") + 1);
        return text.empty() ? "" : fmt::format(" ({:.200})", text.substr(text.rfind('\n') + 1));
    }

    const ScratchFolder scratch;

private:
    std::atomic<bool> running_ = false;
    std::thread thread_;
};

DumpedFrame::DumpedFrame(const fs::path& frame, const DumpRequest& request)
    : replay_(std::make_unique<Replay>()), folder_(frame), request_(request) {
    refuse_if_no_frame(frame);
    if (!is_directory(frame)) {
        folder_ = scratch() / "dump";
        replay_->start(frame, request);
        if (!replay_->wait_for(folder_ / "frame.json")) {
            throw InputError(exists(scratch() / "log")
                                 ? fmt::format("{}: RenderDoc crashed on this capture; it may be damaged, or "
                                               "from another device{}",
                                               to_utf8(frame), replay_->last_words())
                                 : "a capture needs RenderDoc's Python module. On Debian and Ubuntu, install "
                                   "python3-renderdoc; "
                                   "or set GROUNDTRUTH_PYTHON to a Python that has it; or run dump_frame.py "
                                   "inside RenderDoc, "
                                   "as docs/renderdoc.md says");
        }
    }
    reading_records([&] {
        head_ = Json::parse(read_file(folder_ / "frame.json"));
        if (head_.at("format") != dump_format)
            throw InputError("frame.json is from another version of dump_frame.py; use this one's");
        if (head_.contains("error")) throw InputError(head_.at("error").get<std::string>());
        if (request.job != DumpRequest::Job::list && head_.at("with_data") == false)
            throw InputError("this folder only lists the draws; run dump_frame.py again without --job list");
        chosen_ = draws_named(request.draws, head_.at("draws"));
        head_["device"] = head_.at("device").get<std::string>();
    });
}

DumpedFrame::~DumpedFrame() = default;

std::string DumpedFrame::device() const { return head_.at("device"); }

std::vector<int> DumpedFrame::draws() const {
    const auto start = [&](int shard) {
        return chosen_.begin() + shard * std::ssize(chosen_) / request_.shards;
    };
    return {start(request_.shard - 1), start(request_.shard)};
}

Json DumpedFrame::draw(int number) const {
    const fs::path record = folder_ / fmt::format("draw-{}.json", number);
    if (!replay_->wait_for(record)) {
        return {{"draw", number},
                {"name", ""},
                {"triangles", 0},
                {"pixels", 0},
                {"targets", Json::object()},
                {"refusals",
                 Json::array({"RenderDoc stopped before it gave this draw" + replay_->last_words()})}};
    }
    return reading_records([&] {
        Json draw = Json::parse(read_file(record));
        if (head_.contains("refusal")) draw.at("refusals").push_back(head_.at("refusal"));
        return draw;
    });
}

void DumpedFrame::for_each_run(const std::function<void(std::span<const Json>)>& visit) const {
    std::vector<Json> run;
    const std::vector<int> all = draws();
    for (const int number : all) {
        const Json& last = run.emplace_back(draw(number));
        if (last.contains("run") && last.at("run").at(1) != number && number != all.back()) continue;
        visit(run);
        run.clear();
    }
}

fs::path DumpedFrame::file(const Json& name) const {
    const auto text = name.get<std::string>();
    if (text.starts_with('.') ||
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") != std::string::npos)
        throw InputError(
            fmt::format("the frame names the file {}, which is not one of its own", toml_string(text)));
    return folder_ / text;
}

std::vector<std::uint32_t> DumpedFrame::words(const Json& name) const {
    const Bytes bytes = read_file(file(name));
    std::vector<std::uint32_t> all(bytes.size() / 4);
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), 4 * all.size());
    return all;
}

Image DumpedFrame::picture(const Json& bands) const {
    Image whole = read_image(file(bands.at(0)));
    for (std::size_t i = 1; i < bands.size(); ++i) {
        const Image band = read_image(file(bands.at(i)));
        if (band.width != whole.width || band.channels.size() != whole.channels.size())
            throw InputError(to_utf8(file(bands.at(i))) + " is not like the other bands of its target");
        whole.height += band.height;
        for (std::size_t c = 0; c < band.channels.size(); ++c) {
            Plane& values = whole.channels[c].values;
            values.insert(values.end(), band.channels[c].values.begin(), band.channels[c].values.end());
        }
    }
    return whole;
}

fs::path DumpedFrame::scratch() const { return replay_->scratch / ""; }

}  // namespace gt

#include "app/view/view_routes.hpp"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

#include "app/report/front_end.hpp"
#include "app/view/viewed_materials.hpp"
#include "core/error.hpp"
#include "core/error_message.hpp"
#include "core/text.hpp"

namespace gt {
namespace {

ViewReply refusal(int status, std::string why) {
    return {status, "text/plain; charset=utf-8", std::move(why)};
}

ViewReply json_reply(std::string json) { return {200, "application/json", std::move(json)}; }

std::string parameter(const ViewRequest& request, const std::string& name) {
    const auto found = request.query.find(name);
    return found != request.query.end() ? found->second : "";
}

int whole_number(const ViewRequest& request, const std::string& name) {
    const std::string text = parameter(request, name);
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw InputError(fmt::format("{} is \"{}\"; it must be a whole number", name, text));
    }
    return number;
}

ViewReply page_file_reply(const std::string& path) {
    if (path == "/") return {200, "text/html; charset=utf-8", std::string(front_end_files().at("view.html"))};
    for (const auto& [name, contents] : front_end_files()) {
        if (path != fmt::format("/{}/{}", front_end_folder, name)) continue;
        if (name.ends_with(".js")) return {200, "text/javascript; charset=utf-8", std::string(contents)};
        if (name.ends_with(".css")) return {200, "text/css; charset=utf-8", std::string(contents)};
    }
    return refusal(404, "The viewer serves only its own page.");
}

Variant variant_of(const ViewRequest& request) {
    Variant variant{.edits = parameter(request, "edits")};
    std::istringstream names(parameter(request, "fault"));
    for (std::string name; std::getline(names, name, ',');) variant.faults.push_back(parse_fault(name));
    return variant;
}

/// Whether a page that we did not serve made the browser ask (W3C Fetch Metadata, section 2.3). An image's
/// request has no Origin, and its page can withhold the Referer, but not Sec-Fetch-Site.
bool is_from_another_page(const ViewRequest& request) {
    if (request.path == "/" && request.clicked) return false;
    if (request.site == "cross-site" || request.site == "same-site") return true;
    return !request.origin.empty() &&
           !lower_case(request.origin + "/").starts_with(lower_case("http://" + request.host + "/"));
}

ViewReply route(ViewSession& unswitched, std::mutex& turn, const ViewRequest& request) {
    if (!request.path.starts_with("/api/")) return page_file_reply(request.path);
    std::unique_lock lock(turn);
    ViewSession& session = unswitched.with_switches(parameter(request, "switches"));
    if (request.path == "/api/findings" || request.path == "/api/preview") {
        const std::shared_ptr<const ViewedInput> input = session.input();
        lock.unlock();  // A slow diagnosis must not hold up a click, nor a slow frame a drag.
        if (request.path == "/api/findings") return json_reply(input->findings_json());
        return {200, "image/jpeg", quick_picture(*input, variant_of(request))};
    }
    const auto frame = [&]() -> ViewedFrame& { return session.frame(variant_of(request)); };
    if (request.path == "/api/scene") return json_reply(session.scene_json());
    if (request.path == "/api/materials") return json_reply(materials_json(session.input()->loaded));
    if (request.path == "/api/state") {
        session.refresh();
        return json_reply(session.state_json());
    }
    if (request.path == "/api/frame")
        return json_reply(frame().description_json(parameter(request, "variable")));
    if (request.path == "/api/trace") {
        const Pixel pixel{whole_number(request, "x"), whole_number(request, "y")};
        return json_reply(frame().trace_json(pixel));
    }
    if (request.path == "/api/plane") {
        const Plane& plane = frame().plane(parameter(request, "name"));
        return {200, "application/octet-stream",
                std::string(reinterpret_cast<const char*>(plane.data()), plane.size() * sizeof(float))};
    }
    return page_file_reply(request.path);
}

}  // namespace

bool is_loopback_host(std::string_view host) {
    const std::size_t colon = host.find_last_not_of("0123456789");
    if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
    return host == "127.0.0.1" || host == "[::1]" || lower_case(host) == "localhost";
}

ViewReply answer(ViewSession& session, std::mutex& turn, const ViewRequest& request) {
    if (!is_loopback_host(request.host)) return refusal(403, "Open the viewer as 127.0.0.1 or localhost.");
    if (is_from_another_page(request))
        return refusal(403, "The viewer answers only its own page. Paste its address into the address bar.");
    if (request.method != "GET" && request.method != "HEAD")
        return refusal(405, "The viewer takes only GET.");
    try {
        return route(session, turn, request);
    } catch (const InputError& error) {
        return refusal(400, error.what());
    } catch (const std::exception& error) {
        return refusal(500, error_message(error));
    }
}

}  // namespace gt

#include "app/view/view_server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <mutex>

#include "app/view/view_routes.hpp"
#include "core/error.hpp"
#include "core/system.hpp"

namespace gt {
namespace {

constexpr const char* loopback = "127.0.0.1";

}  // namespace

void serve_viewer(ViewSession& session, int port, const std::function<void(int port)>& on_listening) {
    httplib::Server server;
    // The library's default, SO_REUSEPORT, would let two viewers share one port and answer by turns.
    server.set_socket_options(keep_port_to_ourselves);
    server.set_keep_alive_max_count(1);  // A refused request's unread body must not pass for the next one.
    server.set_default_headers({
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    });

    std::mutex session_mutex;
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        ViewReply reply =
            answer(session, session_mutex,
                   {.method = request.method,
                    .host = request.get_header_value("Host"),
                    .origin = request.get_header_value(request.has_header("Origin") ? "Origin" : "Referer"),
                    .site = request.get_header_value("Sec-Fetch-Site"),
                    .clicked = request.has_header("Sec-Fetch-User"),
                    .path = request.path,
                    .query = {request.params.begin(), request.params.end()}});
        response.status = reply.status;
        response.body = std::move(reply.body);
        response.set_header("Content-Type", reply.type);
        return httplib::Server::HandlerResponse::Handled;
    });

    int bound = port;
    if (port == 0) bound = server.bind_to_any_port(loopback);
    if (port == 0 ? bound < 0 : !server.bind_to_port(loopback, port)) {
        throw InputError(
            fmt::format("cannot listen on {}:{}; give another --port, or leave it out to take a free one",
                        loopback, port));
    }
    on_listening(bound);
    if (!server.listen_after_bind()) throw InputError("the viewer can no longer accept connections");
}

}  // namespace gt

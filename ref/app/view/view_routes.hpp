#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "app/view/view_session.hpp"

/// What the viewer answers, apart from any socket. The routes are private to its own page.
namespace gt {

struct ViewRequest {
    std::string method = "GET";
    std::string host;
    std::string origin;    // The Origin header, or failing that the Referer.
    std::string site;      // Sec-Fetch-Site.
    bool clicked = false;  // Sec-Fetch-User: the user is opening the page.
    std::string path;
    std::map<std::string, std::string> query;
};

struct ViewReply {
    int status = 200;
    std::string type;
    std::string body;
};

/// Whether a Host header names this machine. A foreign site can point its own name at 127.0.0.1 and so
/// reach the port, but the browser still sends that name. Any port will do, since SSH may forward it.
bool is_loopback_host(std::string_view host);

/// No request names a file on disk: the page is compiled in, and all else comes from the session.
/// `turn` is held while the session is in use.
ViewReply answer(ViewSession& session, std::mutex& turn, const ViewRequest& request);

}  // namespace gt

#pragma once

#include <functional>

#include "app/view/view_session.hpp"

namespace gt {

/// Serves the viewer on 127.0.0.1 until the program ends. Port 0 takes any that is free. `on_listening` is
/// told which, once connections are accepted. Throws InputError if the port cannot be had.
void serve_viewer(ViewSession& session, int port, const std::function<void(int port)>& on_listening);

}  // namespace gt

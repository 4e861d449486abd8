#pragma once

// Files and sockets that a script no longer refers to stay open until they are garbage collected. These functions
// collect before a call would fail for lack of a file descriptor or a port.
//
// A collection runs finalizers, so a rule that passes `call` to one of them must have `runs_callbacks` or `waits`.

#include <LuaGlue/Call.hpp>

namespace lua_sf {

/// Call before opening a file or a socket. Collects garbage if the process is nearly out of descriptors.
void reclaimDescriptors(lua_glue::Call& call);

/// Like `reclaimDescriptors`, but throws if no descriptor is free afterwards. For SFML functions that cannot report the
/// failure themselves.
void requireDescriptors(lua_glue::Call& call);

/// Call before binding a socket to `port`. Unless the port is 0, collects garbage, because an unreachable socket may
/// still be bound to it.
void reclaimPort(lua_glue::Call& call, unsigned short port);

/// Call before anything that may initialize OpenGL. Throws if too few descriptors are free for the driver's files,
/// because SFML would then call null function pointers.
void requireOpenGlFiles();
/// Like `requireOpenGlFiles()`, but collects garbage before it gives up.
void requireOpenGlFiles(lua_glue::Call& call);

}  // namespace lua_sf

#pragma once

// Files and sockets that a script has dropped stay open until they are collected.

#include <LuaGlue/Call.hpp>

namespace lua_sf {

/// Before a call that opens a file or a socket: collects garbage if the process can hardly open any more. That runs
/// finalizers, so the call's rule must have `runs_callbacks` or `waits`.
void reclaimDescriptors(lua_glue::Call& call);

/// The same for a call that cannot report its failure. Throws if the collection did not help.
void requireDescriptors(lua_glue::Call& call);

/// Before a socket takes a given port, which a dropped one may hold: collects garbage, like `reclaimDescriptors`.
void reclaimPort(lua_glue::Call& call, unsigned short port);

/// Before a call that may start OpenGL. SFML calls null pointers if it cannot open the driver's files.
void requireOpenGlFiles();
/// The same, but it collects garbage first, like `reclaimDescriptors`.
void requireOpenGlFiles(lua_glue::Call& call);

}  // namespace lua_sf

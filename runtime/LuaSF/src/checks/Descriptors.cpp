#include <LuaSF/Checks/Descriptors.hpp>

#include <SFML/Window/Context.hpp>

#include <cerrno>
#include <fstream>

namespace lua_sf {
namespace {

#ifdef SFML_SYSTEM_WINDOWS
constexpr const char* nullDevice = "NUL";
#else
constexpr const char* nullDevice = "/dev/null";
#endif

/// A call may need several at once, as a shader's files or a graphics driver do.
constexpr int wantedDescriptors = 4;

bool canOpenFiles(int count) {
    std::filebuf file;
    errno = 0;
    if (!file.open(nullDevice, std::ios::in)) return errno != EMFILE && errno != ENFILE;
    return count == 1 || canOpenFiles(count - 1);
}

void requireFiles(int count) {
    if (!canOpenFiles(count)) lua_glue::fail("too many files and sockets are open");
}

}  // namespace

void reclaimDescriptors(lua_glue::Call& call) {
    if (lua_gc(call.state(), LUA_GCISRUNNING) != 1) return;
    // A sound that has stopped is let go by one collection, and destroyed by the next.
    for (int round = 0; round < 2 && !canOpenFiles(wantedDescriptors); ++round) lua_glue::collectGarbage(call.state());
}

void reclaimPort(lua_glue::Call& call, unsigned short port) {
    if (port != 0 && lua_gc(call.state(), LUA_GCISRUNNING) == 1) lua_glue::collectGarbage(call.state());
}

void requireDescriptors(lua_glue::Call& call) {
    reclaimDescriptors(call);
    requireFiles(1);
}

// An active context shows that OpenGL is running, and costs nothing to ask for.
void requireOpenGlFiles() {
    if (sf::Context::getActiveContextId() == 0) requireFiles(wantedDescriptors);
}

void requireOpenGlFiles(lua_glue::Call& call) {
    if (sf::Context::getActiveContextId() != 0 || canOpenFiles(wantedDescriptors)) return;
    reclaimDescriptors(call);
    requireFiles(wantedDescriptors);
}

}  // namespace lua_sf

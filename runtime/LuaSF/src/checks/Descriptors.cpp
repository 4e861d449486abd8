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

/// How many descriptors should be free. One call may open several files, such as a shader's sources or a graphics
/// driver.
constexpr int wantedDescriptors = 4;

/// Whether `count` more files can be open at the same time.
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
    // Up to two collections: the first removes a stopped sound from the set of playing sources, and the second destroys
    // it.
    for (int round = 0; round < 2 && !canOpenFiles(wantedDescriptors); ++round) lua_glue::collectGarbage(call.state());
}

void reclaimPort(lua_glue::Call& call, unsigned short port) {
    if (port != 0 && lua_gc(call.state(), LUA_GCISRUNNING) == 1) lua_glue::collectGarbage(call.state());
}

void requireDescriptors(lua_glue::Call& call) {
    reclaimDescriptors(call);
    requireFiles(1);
}

// If a context is active, OpenGL is initialized already. That test is much cheaper than opening files.
void requireOpenGlFiles() {
    if (sf::Context::getActiveContextId() == 0) requireFiles(wantedDescriptors);
}

void requireOpenGlFiles(lua_glue::Call& call) {
    if (sf::Context::getActiveContextId() != 0 || canOpenFiles(wantedDescriptors)) return;
    reclaimDescriptors(call);
    requireFiles(wantedDescriptors);
}

}  // namespace lua_sf

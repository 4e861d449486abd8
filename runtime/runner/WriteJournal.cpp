#include "WriteJournal.hpp"

#include <LuaGlue/Protect.hpp>

#include <cstring>
#include <fstream>
#include <mutex>
#include <set>

#include "system/System.hpp"

namespace lua_sf::runner {
namespace {

struct Journal {
    Path file = environment("LUASF_WRITE_JOURNAL");
    std::mutex mutex;
    std::set<Path> listed;
};

/// Never destroyed, since an effect may write while the process exits.
Journal& journal() {
    static auto* const instance = new Journal;
    return *instance;
}

void listWrite(const char* name) {
    const Path path = absolute(fromUtf8(name));
    const std::lock_guard lock(journal().mutex);
    if (!journal().listed.insert(path).second) return;
    std::ofstream(journal().file, std::ios::app | std::ios::binary) << toUtf8(path) << '\0';
}

/// A Lua function that changes files. Its arguments `first` to `last` are their paths.
struct Writer {
    const char* global;
    const char* type;  ///< The class within `global`, or null if the function is directly in `global`.
    const char* name;
    int first;
    int last;
    int mode;  ///< The index of an argument like io.open's mode, or 0 if the function always writes.
};

// Sound files are not watched, so the functions that write them are not listed.
constexpr Writer writers[] = {{"io", nullptr, "open", 1, 1, 2},
                              {"io", nullptr, "output", 1, 1, 0},
                              {"os", nullptr, "remove", 1, 1, 0},
                              {"os", nullptr, "rename", 1, 2, 0},
                              {"sf", "Image", "saveToFile", 2, 2, 0}};

/// Records the paths among its arguments, then calls the original function. Upvalue 1 is the Writer, and upvalue 2 the
/// original.
int listAndCall(lua_State* state) {
    const Writer& writer = *static_cast<const Writer*>(lua_touserdata(state, lua_upvalueindex(1)));
    const auto textAt = [&](int index) {
        return lua_type(state, index) == LUA_TSTRING ? lua_tostring(state, index) : "";
    };
    if (writer.mode == 0 || std::strpbrk(textAt(writer.mode), "wa+") != nullptr) {
        for (int index = writer.first; index <= writer.last; ++index) {
            try {
                listWrite(textAt(index));
            } catch (const std::exception&) {
                // The argument is not a valid path. The original function reports that.
            }
        }
    }
    // Lua's own functions are called directly, without a new call frame, so that their errors name the script's line.
    if (writer.type == nullptr) return lua_tocfunction(state, lua_upvalueindex(2))(state);
    lua_pushvalue(state, lua_upvalueindex(2));
    lua_insert(state, 1);
    lua_call(state, lua_gettop(state) - 1, LUA_MULTRET);
    return lua_gettop(state);
}

}  // namespace

void journalWrites(lua_State* state) {
    if (journal().file.empty()) return;
    const int top = lua_gettop(state);
    for (const Writer& writer : writers) {
        lua_getglobal(state, writer.global);
        if (writer.type == nullptr || lua_getfield(state, -1, writer.type) == LUA_TTABLE) {
            lua_pushlightuserdata(state, const_cast<Writer*>(&writer));
            lua_getfield(state, -2, writer.name);
            lua_pushcclosure(state, listAndCall, 2);
            lua_setfield(state, -2, writer.name);
        }
        lua_settop(state, top);
    }
}

}  // namespace lua_sf::runner

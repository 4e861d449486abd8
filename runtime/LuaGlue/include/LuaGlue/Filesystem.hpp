// Codecs of std::filesystem's types.
#pragma once

#include <LuaGlue/Strings.hpp>

#include <chrono>
#include <filesystem>

namespace lua_glue {

/// A path is a UTF-8 string in Lua.
template <>
struct Codec<std::filesystem::path> {
    static Match check(lua_State* state, int index, Why* why) { return matchTerminated(state, index, why); }

    static std::filesystem::path read(lua_State* state, int index) {
        const std::string_view text = TextCodec::read(state, index);
        return std::u8string(text.begin(), text.end());
    }

    static void push(lua_State* state, const std::filesystem::path& path) {
        const std::u8string text = path.u8string();
        pushText(state, {reinterpret_cast<const char*>(text.data()), text.size()});
    }
};

/// Permissions are an integer of POSIX permission bits in Lua.
template <>
struct Codec<std::filesystem::perms> : IntegerCodec<std::filesystem::perms, 0, 07777> {};

/// A file type is a name in Lua, because the enum's numbers differ between standard libraries.
template <>
struct Codec<std::filesystem::file_type> {
    using Type = std::filesystem::file_type;

    static constexpr std::pair<Type, std::string_view> names[] = {
        {Type::none, "none"},           {Type::not_found, "not_found"}, {Type::regular, "regular"},
        {Type::directory, "directory"}, {Type::symlink, "symlink"},     {Type::block, "block"},
        {Type::character, "character"}, {Type::fifo, "fifo"},           {Type::socket, "socket"},
        {Type::unknown, "unknown"}};

    static Match check(lua_State* state, int index, Why* why) {
        const bool named =
            lua_type(state, index) == LUA_TSTRING && nameOf(read(state, index)) == TextCodec::read(state, index);
        return named ? Match::Exact : expected(why, "the name of a file type", state, index);
    }

    static Type read(lua_State* state, int index) {
        for (const auto& [type, name] : names) {
            if (name == TextCodec::read(state, index)) return type;
        }
        return Type::unknown;
    }

    static void push(lua_State* state, Type type) { TextCodec::push(state, nameOf(type)); }

    static std::string_view nameOf(Type wanted) {
        for (const auto& [type, name] : names) {
            if (type == wanted) return name;
        }
        return "unknown";
    }
};

/// A file time is whole seconds since 1970 in Lua, like the result of os.time.
template <>
struct Codec<std::filesystem::file_time_type> {
    using Time = std::filesystem::file_time_type;
    /// Limits times to the years 1970 to 2106, which every standard library's file clock can represent.
    using Seconds = Codec<std::uint32_t>;

    static Match check(lua_State* state, int index, Why* why) { return Seconds::check(state, index, why); }

    static Time read(lua_State* state, int index) {
        return Time(std::chrono::seconds(Seconds::read(state, index)) + unixEpoch());
    }

    static void push(lua_State* state, Time time) {
        lua_pushinteger(state,
                        (std::chrono::round<std::chrono::seconds>(time.time_since_epoch()) - unixEpoch()).count());
    }

    /// The start of 1970 on the file clock. Not every standard library has std::chrono::clock_cast, so this compares
    /// the two clocks, and rounds because their epochs are whole minutes apart except for leap seconds.
    static std::chrono::seconds unixEpoch() {
        using std::chrono::round, std::chrono::seconds;
        return round<std::chrono::minutes>(round<seconds>(Time::clock::now().time_since_epoch()) -
                                           round<seconds>(std::chrono::system_clock::now().time_since_epoch()));
    }
};

}  // namespace lua_glue

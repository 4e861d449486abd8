#pragma once

#include <LuaGlue/Strings.hpp>

#include <SFML/System/String.hpp>

/// Converts sf::String to and from a UTF-8 Lua string. It goes through UTF-32, because sf::String's constructors for
/// narrow strings decode in the current locale.
template <>
struct lua_glue::Codec<sf::String> : lua_glue::Codec<std::u32string> {
    static sf::String read(lua_State* state, int index) { return Codec<std::u32string>::read(state, index); }

    static void push(lua_State* state, const sf::String& text) {
        Codec<std::u32string>::push(state, {text.getData(), text.getSize()});
    }
};

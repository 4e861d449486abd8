#pragma once

#include <LuaGlue/Strings.hpp>

#include <SFML/System/String.hpp>

/// sf::String is a UTF-8 string in Lua. Its own narrow constructors would decode by locale.
template <>
struct lua_glue::Codec<sf::String> : lua_glue::Codec<std::u32string> {
    static sf::String read(lua_State* state, int index) { return Codec<std::u32string>::read(state, index); }

    static void push(lua_State* state, const sf::String& text) {
        Codec<std::u32string>::push(state, {text.getData(), text.getSize()});
    }
};

#pragma once

// Keeps shaders right when a program has several OpenGL contexts, as with two windows. Mesa's software renderers
// compile a copy of a shader's program for each context, and a context holds its last program until it draws with
// another. Three faults follow:
//
// - A context that draws with the same program again misses the uniforms that were set in another context.
// - Deleting a program in one context unbinds whatever program the other users have, and their next draw crashes.
// - Destroying a context removes its copies only from programs that are not deleted. Mesa later follows the others into
//   the freed context.
//
// So such a context is marked as stale, and is refreshed before its next draw. And a program that several contexts have
// used is retired: it is deleted only once each context that drew with it has been refreshed, or is gone.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Shader.hpp>

#include <filesystem>
#include <type_traits>

namespace lua_sf {

/// Retires the shader's program when Lua destroys the shader. Call it after making a shader, and before loading one.
void watchShader(lua_glue::Call& call, sf::Shader& shader);

/// Records that the active context has loaded the program of `shader`.
void noteLoaded(const sf::Shader& shader);
/// Records that the active context has drawn with `shader`, unless that is null.
void noteDrawWith(const sf::Shader* shader);
/// Records that a script has called `Shader::bind`. Draws may then use a program that no call names.
void noteBound();
/// Records that a uniform of `shader` is being set in the active context.
void noteUniformChange(const sf::Shader& shader);

/// Retires the program of `shader`, and gives it the one that the active context has just loaded into `loaded`.
void replaceProgram(sf::Shader& shader, sf::Shader& loaded);

/// Replaces `Shader::loadFrom*`, which would delete the previous program at once.
template <class Source, class... Rest>
bool loadShader(sf::Shader& shader, Source&& source, Rest&&... rest) {
    sf::Shader loaded;
    bool succeeded = false;
    if constexpr (std::is_same_v<std::remove_cvref_t<Source>, sf::InputStream>) {
        succeeded = loaded.loadFromStream(source, rest...);
    } else if constexpr (std::is_same_v<std::remove_cvref_t<Source>, std::filesystem::path>) {
        succeeded = loaded.loadFromFile(source, rest...);
    } else {
        succeeded = loaded.loadFromMemory(source, rest...);
    }
    if (succeeded) replaceProgram(shader, loaded);
    return succeeded;
}

/// Call when `target` is about to draw. Refreshes its context if that is stale, and records a bound program as drawn.
void prepareShaders(sf::RenderTarget& target);

}  // namespace lua_sf

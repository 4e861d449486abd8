#pragma once

// Delays the deletion of a shader program that several OpenGL contexts have used. Mesa's software renderers compile a
// copy of a program for each context, and a context holds its last program until its next draw. When a context is
// destroyed, Mesa removes its copies only from programs that are not yet deleted, and later follows the others into the
// freed context. So a shared program is retired: it is deleted once each context that drew with it has drawn again, or
// is gone.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Shader.hpp>

namespace lua_sf {

/// Call after making or loading a shader. Records which context has loaded the program, and retires the program when
/// Lua destroys the shader.
void watchShader(lua_glue::Call& call, sf::Shader& shader);

/// Holds a shader's program while the shader is loaded again. Retires that program, or puts it back if the load fails.
class ShaderReload {
public:
    explicit ShaderReload(sf::Shader& shader);
    ShaderReload(const ShaderReload&) = delete;
    ShaderReload& operator=(const ShaderReload&) = delete;
    ~ShaderReload();

private:
    sf::Shader& shader_;
    sf::Shader previous_;
};

/// Records that the active context draws with `shader`, unless that is null.
void noteDrawWith(const sf::Shader* shader);
/// Call after `Shader::bind`. A context draws with a bound shader although no call names it.
void noteBound(const sf::Shader* shader);

/// Call when `target` is ready to draw. Makes its context let go of the retired programs that it may hold.
void releaseRetiredShaders(sf::RenderTarget& target);

}  // namespace lua_sf

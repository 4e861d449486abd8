#pragma once

// What the rules need for the extensions that variants/SFML.yaml declares.

#include <LuaGlue/Inspect.hpp>

#include <SFML/Graphics/Shader.hpp>

#include <string>

namespace lua_sf {

namespace extensions {
struct PacketValue;
}

// `Shader::setUniform`, as integers or floats, whichever the shader declares.
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, float value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, int value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec4 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec4 value);

/// After a shader has been loaded again: forgets its uniforms' types, and lets go of its textures.
void forgetUniforms(lua_glue::Call& call, const sf::Shader& shader);

}  // namespace lua_sf

template <>
struct lua_glue::Codec<lua_sf::extensions::PacketValue> {
    static void push(lua_State* state, const lua_sf::extensions::PacketValue& value);
};

#pragma once

// What the rules need beside the declarations of Additions.hpp.

#include <LuaGlue/Inspect.hpp>
#include <LuaSF/ErrorLog.hpp>

#include <SFML/Graphics/Shader.hpp>
#include <SFML/Graphics/VertexBuffer.hpp>

#include <string>

namespace lua_sf {

namespace extensions {
struct PacketValue;
struct Placements;
}  // namespace extensions

// `Shader::setUniform`, as integers or floats, whichever the shader declares.
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, float value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, int value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec4 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec4 value);

// The same for `Shader::setUniformArray`.
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const float* values,
                     std::size_t count);
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec2* values,
                     std::size_t count);
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec3* values,
                     std::size_t count);
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec4* values,
                     std::size_t count);
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Mat3* values,
                     std::size_t count);
void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Mat4* values,
                     std::size_t count);

/// A type of GLSL.
struct UniformType {
    enum class Base : std::uint8_t { Float, Int, Bool, Matrix, Texture, Other };

    Base base;
    unsigned int width;  ///< The length of a vector, or the side of a matrix.
};

/// The type of a matrix, a boolean or a vector of booleans.
template <class T>
constexpr UniformType uniformTypeOf(const T& /*value*/) {
    if constexpr (std::is_same_v<T, sf::Glsl::Mat3> || std::is_same_v<T, sf::Glsl::Mat4>) {
        return {UniformType::Base::Matrix, std::is_same_v<T, sf::Glsl::Mat3> ? 3U : 4U};
    } else {
        return {UniformType::Base::Bool, sizeof(T) / sizeof(bool)};
    }
}

/// Throws if OpenGL would ignore a value of type `given` for that uniform.
void requireUniform(lua_glue::Call& call, const sf::Shader& shader, const std::string& name, UniformType given);

/// After a shader has been loaded again: forgets its uniforms' types, and lets go of its textures.
void forgetUniforms(lua_glue::Call& call, const sf::Shader& shader);

inline void noteLoaded(lua_glue::Call& call, const sf::Shader& shader, bool succeeded) {
    if (succeeded) forgetUniforms(call, shader);
}

// SFML cannot read a vertex buffer, and writes only whole vertices. To set one part of each, the bulk setters need a
// copy of the rest, which these keep up to date.
void noteCreated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded);
void noteUpdated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded, const sf::Vertex* vertices,
                 std::size_t count, std::size_t first);
void noteUpdated(lua_glue::Call& call, const sf::VertexBuffer& buffer, bool succeeded, const sf::VertexBuffer& source);
void noteSwapped(lua_glue::Call& call, const sf::VertexBuffer& left, const sf::VertexBuffer& right);

}  // namespace lua_sf

template <>
struct lua_glue::Codec<lua_sf::extensions::Placements> {
    static bool check(lua_State* state, int index) { return lua_istable(state, index); }
    static lua_sf::extensions::Placements read(lua_State* state, int index);
    static constexpr const char* luaType = "a list of tables";
};

template <>
struct lua_glue::Codec<lua_sf::extensions::PacketValue> {
    static void push(lua_State* state, const lua_sf::extensions::PacketValue& value);
};

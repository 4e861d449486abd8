#pragma once

// Support for the rules on shaders, vertex buffers and packets. Unlike Additions.hpp, the generator does not parse this
// file, so scripts do not see these declarations.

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

/// Replace `Shader::setUniform`. They convert the value to integers or floats, whichever the shader declares, and throw
/// if it cannot be converted.
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, float value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, int value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec4 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec2 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec3 value);
void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec4 value);

/// Replace `Shader::setUniformArray`, with the same conversions and errors as `setUniform`.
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

/// The GLSL type of a uniform, or of a value for one.
struct UniformType {
    enum class Base : std::uint8_t { Float, Int, Bool, Matrix, Texture, Other };

    Base base;
    unsigned int width;  ///< The number of components of a vector or columns of a matrix. 1 for a scalar.
};

/// The GLSL type of a matrix, a boolean or a vector of booleans.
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

/// Call after the sampler `name` has been set to `Shader::CurrentTexture`.
void noteCurrentTexture(lua_glue::Call& call, const sf::Shader& shader, const std::string& name);
/// Call before the sampler `name` is set to a texture. SFML would go on giving it the current texture, if it had that.
void endCurrentTexture(lua_glue::Call& call, sf::Shader& shader, const std::string& name);

/// Call after a shader has been loaded again. Releases the textures that its uniforms had.
void forgetUniforms(lua_glue::Call& call, const sf::Shader& shader);

/// Calls `forgetUniforms` if loading succeeded. A failed load leaves the old program in place.
inline void forgetUniformsIfLoaded(lua_glue::Call& call, const sf::Shader& shader, bool succeeded) {
    if (succeeded) forgetUniforms(call, shader);
}

/// Replaces `VertexBuffer::create`, which leaves the vertices undefined. It fills the buffer with default vertices, so
/// that `setPositions` alone gives white ones, as in a VertexArray.
bool createVertexBuffer(sf::VertexBuffer& buffer, std::size_t count);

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

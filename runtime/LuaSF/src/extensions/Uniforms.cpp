// OpenGL ignores a value whose type is not the uniform's, and Lua's numbers and tables do not say which is meant.

#include <cmath>
#include <map>

#include "bindings/Types.hpp"

#ifdef SFML_SYSTEM_WINDOWS
#define LUASF_GL_CALL __stdcall
#else
#define LUASF_GL_CALL
#endif

namespace lua_sf {
namespace {

// OpenGL's numbers, since its header differs on each system.
enum : unsigned int {
    glInt = 0x1404,
    glFloat = 0x1406,
    glFloatVec2 = 0x8B50,
    glFloatVec4 = 0x8B52,
    glIntVec2 = 0x8B53,
    glIntVec4 = 0x8B55,
    glFloatMat3 = 0x8B5B,
    glActiveUniforms = 0x8B86,
    glActiveUniformMaxLength = 0x8B87,
};

using UniformTypes = std::map<std::string, unsigned int, std::less<>>;

struct ShaderNote {
    std::optional<UniformTypes> types;
};

/// An array and its elements have one type.
std::string_view withoutIndex(std::string_view name) {
    return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

/// As a GlResource, it may borrow a context.
struct Program : sf::GlResource {
    static UniformTypes uniformTypes(unsigned int program) {
        using GetProgram = void(LUASF_GL_CALL*)(unsigned int, unsigned int, int*);
        using GetUniform = void(LUASF_GL_CALL*)(unsigned int, unsigned int, int, int*, int*, unsigned int*, char*);
        const TransientContextLock lock;
        const auto getProgram = reinterpret_cast<GetProgram>(sf::Context::getFunction("glGetProgramiv"));
        const auto getUniform = reinterpret_cast<GetUniform>(sf::Context::getFunction("glGetActiveUniform"));
        UniformTypes types;
        if (program == 0 || !getProgram || !getUniform) return types;
        int count = 0;
        int longest = 0;
        getProgram(program, glActiveUniforms, &count);
        getProgram(program, glActiveUniformMaxLength, &longest);
        std::string name(static_cast<std::size_t>(longest), '\0');
        for (unsigned int index = 0; std::cmp_less(index, count); ++index) {
            int length = 0;
            int elements = 0;
            unsigned int type = 0;
            getUniform(program, index, longest, &length, &elements, &type, name.data());
            types.emplace(withoutIndex({name.data(), static_cast<std::size_t>(length)}), type);
        }
        return types;
    }
};

/// Zero if the shader has no such uniform.
unsigned int typeOf(lua_glue::Call& call, const sf::Shader& shader, std::string_view name) {
    auto& types = lua_glue::noteOn<ShaderNote>(call, shader).types;
    if (!types) types = Program::uniformTypes(shader.getNativeHandle());
    const auto found = types->find(withoutIndex(name));
    return found == types->end() ? 0 : found->second;
}

bool holdsFloats(unsigned int type) { return type == glFloat || (type >= glFloatVec2 && type <= glFloatVec4); }
bool holdsIntegers(unsigned int type) { return type == glInt || (type >= glIntVec2 && type <= glIntVec4); }

int toIntegers(float value) {
    if (value != std::trunc(value) || std::abs(value) >= 0x1p31F) {
        lua_glue::fail("the uniform holds integers, which %g is not", value);
    }
    return static_cast<int>(value);
}

sf::Glsl::Ivec2 toIntegers(sf::Glsl::Vec2 v) { return {toIntegers(v.x), toIntegers(v.y)}; }
sf::Glsl::Ivec3 toIntegers(sf::Glsl::Vec3 v) { return {toIntegers(v.x), toIntegers(v.y), toIntegers(v.z)}; }

sf::Glsl::Ivec4 toIntegers(sf::Glsl::Vec4 v) {
    return {toIntegers(v.x), toIntegers(v.y), toIntegers(v.z), toIntegers(v.w)};
}

template <class Floats>
void setFloats(lua_glue::Call& call, sf::Shader& shader, const std::string& name, Floats value) {
    if (holdsIntegers(typeOf(call, shader, name))) return shader.setUniform(name, toIntegers(value));
    shader.setUniform(name, value);
}

template <class Floats, class Integers>
void setIntegers(lua_glue::Call& call, sf::Shader& shader, const std::string& name, Integers value) {
    if (holdsFloats(typeOf(call, shader, name))) return shader.setUniform(name, static_cast<Floats>(value));
    shader.setUniform(name, value);
}

}  // namespace

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, float value) {
    setFloats(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec2 value) {
    setFloats(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec3 value) {
    setFloats(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Vec4 value) {
    setFloats(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, int value) {
    setIntegers<float>(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec2 value) {
    setIntegers<sf::Glsl::Vec2>(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec3 value) {
    setIntegers<sf::Glsl::Vec3>(call, shader, name, value);
}

void setUniform(lua_glue::Call& call, sf::Shader& shader, const std::string& name, sf::Glsl::Ivec4 value) {
    setIntegers<sf::Glsl::Vec4>(call, shader, name, value);
}

void forgetUniforms(lua_glue::Call& call, const sf::Shader& shader) {
    lua_glue::noteOn<ShaderNote>(call, shader).types.reset();
    call.releaseAll(1);
}

void extensions::setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name, sf::Color color) {
    if (holdsIntegers(typeOf(call, self, name))) return self.setUniform(name, sf::Glsl::Ivec4(color));
    self.setUniform(name, sf::Glsl::Vec4(color));
}

void extensions::setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name,
                            const sf::Transform& transform) {
    if (typeOf(call, self, name) == glFloatMat3) return self.setUniform(name, sf::Glsl::Mat3(transform));
    self.setUniform(name, sf::Glsl::Mat4(transform));
}

}  // namespace lua_sf

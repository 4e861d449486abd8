// Sets shader uniforms by their declared types. OpenGL ignores a value of any other type, and a Lua number or table
// does not say whether it is meant as integers or floats.

#include <LuaSF/Checks/SharedShaders.hpp>
#include <LuaSF/ErrorLog.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <vector>

#include "OpenGl.hpp"
#include "bindings/Types.hpp"

namespace lua_sf {
namespace {

// OpenGL's constants.
enum : unsigned int {
    glInt = 0x1404,
    glFloat = 0x1406,
    glFloatVec2 = 0x8B50,
    glIntVec2 = 0x8B53,
    glBool = 0x8B56,
    glFloatMat2 = 0x8B5A,
    glFloatMat4 = 0x8B5C,
    glSampler1D = 0x8B5D,
    glSampler2D = 0x8B5E,
    glSampler2DShadow = 0x8B62,
    glSampler2DRectShadow = 0x8B64,
    glSampler1DArray = 0x8DC0,
    glUnsignedVec2 = 0x8DC6,
    glUnsignedVec4 = 0x8DC8,
    glUnsignedSamplerBuffer = 0x8DD8,
    glSamplerCubeMapArray = 0x900C,
    glMaxCombinedTextureImageUnits = 0x8B4D,
    glActiveUniforms = 0x8B86,
    glActiveUniformMaxLength = 0x8B87,
};

using Base = UniformType::Base;

UniformType fromGlType(unsigned int type) {
    const auto isIn = [type](unsigned int first, unsigned int last) { return type >= first && type <= last; };
    if (type == glFloat) return {Base::Float, 1};
    if (type == glInt) return {Base::Int, 1};
    if (isIn(glFloatVec2, glFloatVec2 + 2)) return {Base::Float, type - glFloatVec2 + 2};
    if (isIn(glIntVec2, glIntVec2 + 2)) return {Base::Int, type - glIntVec2 + 2};
    if (isIn(glBool, glBool + 3)) return {Base::Bool, type - glBool + 1};
    if (isIn(glFloatMat2, glFloatMat4)) return {Base::Matrix, type - glFloatMat2 + 2};
    if (type == glSampler2D || type == glSampler2DShadow) return {Base::Texture, 1};
    const bool isSampler = isIn(glSampler1D, glSampler2DRectShadow) || type >= glSamplerCubeMapArray ||
                           (isIn(glSampler1DArray, glUnsignedSamplerBuffer) && !isIn(glUnsignedVec2, glUnsignedVec4));
    // A sampler of any other kind is set as an integer: the number of a texture unit.
    return {isSampler ? Base::Int : Base::Other, 1};
}

std::string glslName(UniformType type) {
    const std::string width = std::to_string(type.width);
    switch (type.base) {
        case Base::Float:
            return type.width == 1 ? "float" : "vec" + width;
        case Base::Int:
            return type.width == 1 ? "int" : "ivec" + width;
        case Base::Bool:
            return type.width == 1 ? "bool" : "bvec" + width;
        case Base::Matrix:
            return "mat" + width;
        case Base::Texture:
            return "sampler2D";
        default:
            return "a type that SFML cannot set";
    }
}

struct Uniform {
    UniformType type;
    std::size_t length;  ///< The number of active elements of an array, or zero if it is no array.

    [[nodiscard]] bool holdsIntegers() const { return type.base == Base::Int || type.base == Base::Texture; }
};

/// Strips a trailing "[index]". An array's elements are looked up under the array's name.
std::string_view withoutIndex(std::string_view name) {
    return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

int textureUnits() {
    const ContextLock lock;
    int units = (std::numeric_limits<int>::max)();
    if (const auto get = findGlFunction<void, unsigned int, int*>("glGetIntegerv"))
        get(glMaxCombinedTextureImageUnits, &units);
    return units;
}

/// Finds the uniforms of one shader by name. C++ may load the shader again at any time, and OpenGL reuses the numbers
/// of programs, so nothing shows that a remembered type is stale. Only positions are remembered, and each is verified.
class UniformIndex {
public:
    std::optional<Uniform> find(unsigned int program, std::string_view name) {
        if (program == 0 || !getProgram_ || !getUniform_ || !getLocation_) return std::nullopt;
        int count = 0;
        getProgram_(program, glActiveUniforms, &count);
        if (const auto known = positions_.find(name); known != positions_.end() && known->second < count) {
            if (const auto [found, uniform] = describe(program, known->second); found == name) return uniform;
        }
        if (getLocation_(program, std::string(name).c_str()) < 0) return std::nullopt;

        int longest = 0;
        getProgram_(program, glActiveUniformMaxLength, &longest);
        // With spare room, so that a longer name in a later program is not cut to one of the present names.
        name_.resize(static_cast<std::size_t>(longest) + 16);
        positions_.clear();
        std::optional<Uniform> wanted;
        for (int position = 0; position < count; ++position) {
            const auto [found, uniform] = describe(program, position);
            positions_.emplace(found, position);
            if (found == name) wanted = uniform;
        }
        return wanted;
    }

private:
    /// The name, which is valid until the next call, and the type of the uniform at `position`.
    std::pair<std::string_view, Uniform> describe(unsigned int program, int position) {
        int length = 0;
        int elements = 0;
        unsigned int type = 0;
        getUniform_(program, static_cast<unsigned int>(position), static_cast<int>(name_.size()), &length, &elements,
                    &type, name_.data());
        const std::string_view found(name_.data(), static_cast<std::size_t>(length));
        const bool isArray = elements > 1 || found.ends_with(']');
        return {withoutIndex(found), {fromGlType(type), isArray ? static_cast<std::size_t>(elements) : 0}};
    }

    GlFunction<void, unsigned int, unsigned int, int*> getProgram_ =
        findGlFunction<void, unsigned int, unsigned int, int*>("glGetProgramiv");
    GlFunction<void, unsigned int, unsigned int, int, int*, int*, unsigned int*, char*> getUniform_ =
        findGlFunction<void, unsigned int, unsigned int, int, int*, int*, unsigned int*, char*>("glGetActiveUniform");
    GlFunction<int, unsigned int, const char*> getLocation_ =
        findGlFunction<int, unsigned int, const char*>("glGetUniformLocation");
    std::map<std::string, int, std::less<>> positions_;
    std::string name_;
};

/// The type of the uniform `name`, or nullopt if the shader has no such uniform. SFML warns about that itself.
/// Every function that sets a uniform calls this first.
std::optional<Uniform> findUniform(lua_glue::Call& call, const sf::Shader& shader, std::string_view name) {
    const ContextLock lock;
    noteUniformChange(shader);
    return lua_glue::noteOn<UniformIndex>(call, shader).find(shader.getNativeHandle(), withoutIndex(name));
}

/// Whether a value of type `given` sets a uniform, after any conversion between floats and integers.
bool canSet(UniformType given, UniformType uniform) {
    if (given.width != uniform.width) return false;
    if (given.base == Base::Bool) return uniform.base == Base::Bool || uniform.base == Base::Int;
    if (given.base != Base::Float && given.base != Base::Int) return given.base == uniform.base;
    return uniform.base != Base::Matrix && uniform.base != Base::Other;
}

/// Returns the uniform's declared type, and throws unless `count` values of type `given` can set it. If the shader has
/// no such uniform, returns `given`.
Uniform matchUniform(lua_glue::Call& call, const sf::Shader& shader, const std::string& name, UniformType given,
                     std::size_t count = 1) {
    const Uniform uniform = findUniform(call, shader, name).value_or(Uniform{given, count});
    if (!canSet(given, uniform.type)) {
        lua_glue::fail("the uniform '%.60s' is declared as %s, but was given %s", name.c_str(),
                       glslName(uniform.type).c_str(), glslName(given).c_str());
    }
    if (count > 1 && uniform.length == 0) {
        lua_glue::fail("the uniform '%.60s' is not an array, but was given %zu values", name.c_str(), count);
    }
    return uniform;
}

/// The number of components of a scalar or vector of floats or ints.
template <class T>
constexpr unsigned int widthOf = sizeof(T) / 4;

int toIntegers(float value) { return static_cast<int>(value); }
sf::Glsl::Ivec2 toIntegers(sf::Glsl::Vec2 v) { return {toIntegers(v.x), toIntegers(v.y)}; }
sf::Glsl::Ivec3 toIntegers(sf::Glsl::Vec3 v) { return {toIntegers(v.x), toIntegers(v.y), toIntegers(v.z)}; }

sf::Glsl::Ivec4 toIntegers(sf::Glsl::Vec4 v) {
    return {toIntegers(v.x), toIntegers(v.y), toIntegers(v.z), toIntegers(v.w)};
}

/// Throws unless each component of `value` is a whole number below 2^24. A larger float may already have been rounded
/// from the script's integer.
template <class Floats>
void requireIntegers(const std::string& name, const Floats& value) {
    for (const float part : std::bit_cast<std::array<float, widthOf<Floats>>>(value)) {
        if (part != std::trunc(part))
            lua_glue::fail("the uniform '%.60s' holds integers, which %g is not", name.c_str(), part);
        if (std::abs(part) >= 0x1p24F) {
            lua_glue::fail("%g is too large for an array or a float; set '%.60s', or that element, to an integer", part,
                           name.c_str());
        }
    }
}

/// Throws if the uniform is a sampler2D and `value` is not the number of a texture unit.
template <class Integers>
void requireTextureUnit(const std::string& name, const Uniform& uniform, const Integers& value) {
    if constexpr (std::is_same_v<Integers, int>) {
        if (uniform.type.base == Base::Texture && (value < 0 || value >= textureUnits())) {
            lua_glue::fail("the uniform '%.60s' is a sampler, and there is no texture unit %d", name.c_str(), value);
        }
    }
}

template <class Floats>
void setFloats(lua_glue::Call& call, sf::Shader& shader, const std::string& name, Floats value) {
    const ContextLock lock;
    const Uniform uniform = matchUniform(call, shader, name, {Base::Float, widthOf<Floats>});
    if (!uniform.holdsIntegers()) return shader.setUniform(name, value);
    requireIntegers(name, value);
    requireTextureUnit(name, uniform, toIntegers(value));
    shader.setUniform(name, toIntegers(value));
}

template <class Floats, class Integers>
void setIntegers(lua_glue::Call& call, sf::Shader& shader, const std::string& name, Integers value) {
    const ContextLock lock;
    const Uniform uniform = matchUniform(call, shader, name, {Base::Int, widthOf<Floats>});
    requireTextureUnit(name, uniform, value);
    uniform.type.base == Base::Float ? shader.setUniform(name, static_cast<Floats>(value))
                                     : shader.setUniform(name, value);
}

template <class Floats>
void setFloatArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const Floats* values,
                   std::size_t count) {
    if (count == 0) return;
    const ContextLock lock;
    const Uniform uniform = matchUniform(call, shader, name, {Base::Float, widthOf<Floats>}, count);
    if (!uniform.holdsIntegers()) return shader.setUniformArray(name, values, count);

    // SFML cannot set an array of integers, so each element is set separately, as "name[index]".
    std::vector<decltype(toIntegers(*values))> integers;
    for (std::size_t index = 0; index < count; ++index) {
        requireIntegers(name, values[index]);
        requireTextureUnit(name, uniform, integers.emplace_back(toIntegers(values[index])));
    }
    shader.setUniform(name, integers[0]);
    const std::string array(withoutIndex(name));
    const std::size_t first = array == name ? 0 : std::strtoul(&name[array.size() + 1], nullptr, 10);
    for (std::size_t index = 1; index < count && first < uniform.length && first + index < uniform.length; ++index) {
        shader.setUniform(array + "[" + std::to_string(first + index) + "]", integers[index]);
    }
}

template <class Matrix>
void setMatrixArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const Matrix* values,
                    std::size_t count) {
    if (count == 0) return;
    const ContextLock lock;
    matchUniform(call, shader, name, uniformTypeOf(*values), count);
    shader.setUniformArray(name, values, count);
}

/// The sampler that a shader was last told to give the drawn object's texture.
struct CurrentTextureSampler {
    std::string name;
};

}  // namespace

void noteCurrentTexture(lua_glue::Call& call, const sf::Shader& shader, const std::string& name) {
    lua_glue::noteOn<CurrentTextureSampler>(call, shader).name = name;
}

void endCurrentTexture(lua_glue::Call& call, sf::Shader& shader, const std::string& name) {
    std::string& sampler = lua_glue::noteOn<CurrentTextureSampler>(call, shader).name;
    if (sampler != name) return;
    sampler.clear();
    // SFML forgets the sampler only for another one, so it gets a name that no shader has, and warns about that.
    const ErrorLog warning(ErrorLog::Echo::No);
    shader.setUniform("gl_", sf::Shader::CurrentTexture);
}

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

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const float* values,
                     std::size_t count) {
    setFloatArray(call, shader, name, values, count);
}

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec2* values,
                     std::size_t count) {
    setFloatArray(call, shader, name, values, count);
}

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec3* values,
                     std::size_t count) {
    setFloatArray(call, shader, name, values, count);
}

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Vec4* values,
                     std::size_t count) {
    setFloatArray(call, shader, name, values, count);
}

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Mat3* values,
                     std::size_t count) {
    setMatrixArray(call, shader, name, values, count);
}

void setUniformArray(lua_glue::Call& call, sf::Shader& shader, const std::string& name, const sf::Glsl::Mat4* values,
                     std::size_t count) {
    setMatrixArray(call, shader, name, values, count);
}

void requireUniform(lua_glue::Call& call, const sf::Shader& shader, const std::string& name, UniformType given) {
    matchUniform(call, shader, name, given);
}

void forgetUniforms(lua_glue::Call& call, const sf::Shader& /*shader*/) { call.releaseAll(1); }

void extensions::setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name, sf::Color color) {
    const ContextLock lock;
    const std::optional<Uniform> uniform = findUniform(call, self, name);
    const sf::Glsl::Vec4 parts =
        uniform && uniform->holdsIntegers() ? sf::Glsl::Vec4(sf::Glsl::Ivec4(color)) : sf::Glsl::Vec4(color);
    if (uniform && uniform->type.width == 3)
        return setFloats(call, self, name, sf::Glsl::Vec3(parts.x, parts.y, parts.z));
    setFloats(call, self, name, parts);
}

void extensions::setUniform(sf::Shader& self, lua_glue::Call& call, const std::string& name,
                            const sf::Transform& transform) {
    const ContextLock lock;
    const std::optional<Uniform> uniform = findUniform(call, self, name);
    const bool isMat3 = uniform && uniform->type.width == 3;
    matchUniform(call, self, name, {Base::Matrix, isMat3 ? 3U : 4U});
    isMat3 ? self.setUniform(name, sf::Glsl::Mat3(transform)) : self.setUniform(name, sf::Glsl::Mat4(transform));
}

}  // namespace lua_sf

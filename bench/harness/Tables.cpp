// Tables of pixels, samples and numbers, in and out, beside the same loops by hand through Lua's C API with no checks.

#include <SFML/Audio/SoundBuffer.hpp>
#include <SFML/Graphics.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "Harness.hpp"

namespace bench {
namespace {

constexpr int elementsPerRun = 1 << 20;

/// What the functions by hand work on.
struct Objects {
    sf::Image image;
    sf::SoundBuffer sound;
    sf::VertexArray vertices;
    sf::Transform transform;
};

Objects& objectsOf(lua_State* state) { return *static_cast<Objects*>(lua_touserdata(state, lua_upvalueindex(1))); }

template <class T>
std::vector<T> readTable(lua_State* state) {
    std::vector<T> elements(lua_rawlen(state, 1));
    for (std::size_t i = 0; i < elements.size(); ++i) {
        lua_rawgeti(state, 1, static_cast<lua_Integer>(i) + 1);
        elements[i] =
            std::is_integral_v<T> ? static_cast<T>(lua_tointeger(state, -1)) : static_cast<T>(lua_tonumber(state, -1));
        lua_pop(state, 1);
    }
    return elements;
}

template <class T>
int pushTable(lua_State* state, const T* elements, std::size_t count) {
    lua_createtable(state, static_cast<int>(count), 0);
    for (std::size_t i = 0; i < count; ++i) {
        if constexpr (std::is_integral_v<T>) {
            lua_pushinteger(state, elements[i]);
        } else {
            lua_pushnumber(state, elements[i]);
        }
        lua_rawseti(state, -2, static_cast<lua_Integer>(i) + 1);
    }
    return 1;
}

int pixelsIn(lua_State* state) {
    const std::vector<std::uint8_t> bytes = readTable<std::uint8_t>(state);
    objectsOf(state).image.resize({static_cast<unsigned>(bytes.size() / 4), 1}, bytes.data());
    return 0;
}

int pixelsOut(lua_State* state) {
    const sf::Image& image = objectsOf(state).image;
    return pushTable(state, image.getPixelsPtr(), std::size_t{4} * image.getSize().x);
}

int samplesIn(lua_State* state) {
    const std::vector<std::int16_t> samples = readTable<std::int16_t>(state);
    keep(objectsOf(state).sound.loadFromSamples(samples.data(), samples.size(), 1, 44100, {sf::SoundChannel::Mono}));
    return 0;
}

int samplesOut(lua_State* state) {
    const sf::SoundBuffer& sound = objectsOf(state).sound;
    return pushTable(state, sound.getSamples(), sound.getSampleCount());
}

int numbersIn(lua_State* state) {
    const std::vector<float> numbers = readTable<float>(state);
    sf::VertexArray& array = objectsOf(state).vertices;
    array.resize(numbers.size() / 2);
    sf::Vertex* vertices = &array[0];
    for (std::size_t i = 0; i < numbers.size() / 2; ++i) vertices[i].position = {numbers[2 * i], numbers[2 * i + 1]};
    return 0;
}

int numbersOut(lua_State* state) { return pushTable(state, objectsOf(state).transform.getMatrix(), 16); }

constexpr luaL_Reg byHand[] = {{"pixelsIn", pixelsIn},     {"pixelsOut", pixelsOut}, {"samplesIn", samplesIn},
                               {"samplesOut", samplesOut}, {"numbersIn", numbersIn}, {"numbersOut", numbersOut},
                               {nullptr, nullptr}};

/// Sets up the inputs of `size` elements, for both sides.
constexpr const char* setUp = R"(
    local size, times = ...
    local pixels, samples, numbers = {}, {}, {}
    for i = 1, size do pixels[i], samples[i], numbers[i] = i % 256, i * 13 % 60000 - 30000, i / 2 end
    local image, frame, sound = sf.Image.new(), sf.Vector2u.new(size // 4, 1), sf.SoundBuffer.new()
    local mono, transform = { sf.SoundChannel.Mono }, sf.Transform.new()
    local vertices = sf.VertexArray.new(sf.PrimitiveType.Points, size // 2)
    image:resize(frame, pixels)
    assert(sound:loadFromSamples(samples, 1, 44100, mono))
    pixelsIn(pixels)
    samplesIn(samples)
    assert(table.concat(image:getPixelsPtr(), " ") == table.concat(pixelsOut(), " "), "the pixels differ")
    assert(table.concat(sound:getSamples(), " ") == table.concat(samplesOut(), " "), "the samples differ")
    assert(table.concat(transform:getMatrix(), " ") == table.concat(numbersOut(), " "), "the numbers differ")
)";

struct Row {
    const char* name;
    const char* ours;
    const char* byHand;
    std::vector<int> sizes = {64, 1 << 18};
};

/// Leaves a function that repeats `statement`.
void prepare(const State& state, const std::string& statement, int size) {
    const std::string code = setUp + ("return function() for _ = 1, times do " + statement + " end end");
    if (luaL_loadstring(state, code.c_str()) != LUA_OK) throw std::runtime_error(lua_tostring(state, -1));
    lua_pushinteger(state, size);
    lua_pushinteger(state, elementsPerRun / size);
    state.call(2, 1);
}

}  // namespace

void runTables(const Options& options) {
    const Row rows[] = {
        {"pixels in", "image:resize(frame, pixels)", "pixelsIn(pixels)"},
        {"pixels out", "image:getPixelsPtr()", "pixelsOut()"},
        {"samples in", "sound:loadFromSamples(samples, 1, 44100, mono)", "samplesIn(samples)"},
        {"samples out", "sound:getSamples()", "samplesOut()"},
        {"numbers in", "vertices:setPositions(numbers)", "numbersIn(numbers)"},
        {"numbers out", "transform:getMatrix()", "numbersOut()", {16}},
    };
    std::printf("| ns per element | Elements | LuaSF | By hand | Ratio |\n|---|--:|--:|--:|--:|\n");
    double worst = 0;
    for (const Row& row : rows) {
        for (const int size : row.sizes) {
            Objects objects;
            const State state;
            openLuaSF(state);
            lua_pushglobaltable(state);
            lua_pushlightuserdata(state, &objects);
            luaL_setfuncs(state, byHand, 1);
            lua_settop(state, 0);
            prepare(state, row.ours, size);
            prepare(state, row.byHand, size);
            const auto trial = [&](int loop) -> Trial {
                return [&state, loop] {
                    lua_pushvalue(state, loop);
                    state.collect();
                    return cpuSeconds([&] { state.call(0, 0); }) * 1e9 / elementsPerRun;
                };
            };
            const std::vector<double> times = minimaOfInterleaved({trial(1), trial(2)}, options);
            worst = std::max(worst, times[0] / times[1]);
            std::printf("| %s | %d | %.2f | %.2f | %.2f |\n", row.name, size, times[0], times[1], times[0] / times[1]);
        }
    }
    std::printf("\n");
    printTarget("Time against the same loop by hand, worst case", worst, "x", Bound::AtMost, 1.1);
}

}  // namespace bench

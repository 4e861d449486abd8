// features.lua on LuaSF and on sol2. The kinds of call are also set against a plain method call.

#include <SFML/Graphics.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "../peers/Peers.hpp"
#include "Harness.hpp"

namespace bench {
namespace {

/// Enough to hide the cost of reading the clock, and of the last collection.
constexpr lua_Integer itemsPerRun = 100'000;
/// Past this many items one run takes long enough to be steady.
constexpr lua_Integer manyItems = 1'000'000;

/// What the kinds of call work on in C++.
struct Scene {
    struct Nothing : sf::Drawable {
        void draw(sf::RenderTarget& /*target*/, sf::RenderStates states) const override { keep(states); }
    };

    sf::RenderTexture target{{8, 8}};
    std::array<sf::Texture, 2> textures{sf::Texture(sf::Vector2u(1, 1)), sf::Texture(sf::Vector2u(2, 1))};
    sf::Sprite sprite{textures[0]};
    sf::VertexArray vertices{sf::PrimitiveType::Points, 64};
    sf::VertexArray empty;
    sf::Transform transform;
    sf::Event event{sf::Event::KeyPressed{}};
    Nothing drawable;
};

struct CallKind {
    std::string_view name;
    double target;  ///< In plain method calls, beyond SFML's own time.
    void (*repeat)(Scene& scene);
};

template <auto operation>
void repeat(Scene& scene) {
    for (std::size_t item = 0; item < itemsPerRun; ++item) {
        operation(scene, item);
        keep(scene);
    }
}

constexpr CallKind callKinds[] = {
    {"a table for a vector", 3, repeat<[](Scene& scene, std::size_t) { scene.sprite.setPosition({1, 2}); }>},
    {"a setter that keeps its argument", 3,
     repeat<[](Scene& scene, std::size_t item) { scene.sprite.setTexture(scene.textures[item % 2]); }>},
    {"a getter of a resource", 3, repeat<[](Scene& scene, std::size_t) { keep(scene.sprite.getTexture()); }>},
    {"`array[i].position = p`, vertices", 3,
     repeat<[](Scene& scene, std::size_t item) { scene.vertices[item % 64].position = {1, 2}; }>},
    {"`draw(x, transform)`", 3,
     repeat<[](Scene& scene, std::size_t) { scene.target.draw(scene.empty, scene.transform); }>},
    {"an event's test and payload", 3, repeat<[](Scene& scene, std::size_t) {
         if (!scene.event.is<sf::Event::Closed>()) keep(scene.event.getIf<sf::Event::KeyPressed>()->code);
     }>},
    {"a drawable's callback", 10, repeat<[](Scene& scene, std::size_t) { scene.target.draw(scene.drawable); }>},
};

struct Case {
    lua_Integer index;
    std::string name;
    lua_Integer size;
};

std::vector<Case> listCases() {
    const State state;
    state.runFile("features.lua");
    std::vector<Case> cases;
    for (lua_Integer index = 1; lua_geti(state, 1, index) == LUA_TTABLE; ++index) {
        lua_getfield(state, -1, "name");
        lua_getfield(state, -2, "size");
        cases.push_back({index, lua_tostring(state, -2), lua_tointeger(state, -1)});
        lua_pop(state, 3);
    }
    return cases;
}

/// A case that is ready to run in a state of its own.
class Prepared {
public:
    Prepared(const Case& feature, void (*open)(lua_State*)) : size_(feature.size) {
        open(state_);
        state_.runFile("features.lua");
        lua_geti(state_, -1, feature.index);
        lua_getfield(state_, -1, "prepare");
        lua_pushinteger(state_, size_);
        state_.call(1, 1);
    }

    double nanosecondsPerItem() {
        const lua_Integer times = std::max<lua_Integer>(1, itemsPerRun / size_);
        lua_pushvalue(state_, -1);
        lua_pushinteger(state_, times);
        state_.collect();
        const double seconds = cpuSeconds([&] {
            state_.call(1, 1);
            state_.collect();
        });
        // What a collection costs with no garbage is the price of the inputs, and not of the operation.
        idleSeconds_ = std::min(idleSeconds_, cpuSeconds([&] { state_.collect(); }));
        checksum = lua_tonumber(state_, -1);
        lua_pop(state_, 1);
        return (seconds - idleSeconds_) * 1e9 / static_cast<double>(times * size_);
    }

    double checksum = 0;

private:
    State state_;
    lua_Integer size_;
    double idleSeconds_ = 1;
};

}  // namespace

void runFeatures(const Options& options) {
    const std::vector<Case> cases = listCases();
    Scene scene;
    Prepared plain(cases.front(), openLuaSF);
    std::vector<double> overSol2;
    struct Verdict {
        std::string what;
        double plainCalls;
        double target;
    };
    std::vector<Verdict> verdicts;

    std::printf("| ns per item | Items | LuaSF | sol2 safe | safe/LuaSF | SFML's own | Plain calls |\n");
    std::printf("|---|--:|--:|--:|--:|--:|--:|\n");
    for (const Case& feature : cases) {
        Prepared ours(feature, openLuaSF);
        Prepared theirs(feature, openSol2Features);
        std::vector<Trial> trials{[&] { return ours.nanosecondsPerItem(); },
                                  [&] { return theirs.nanosecondsPerItem(); }};
        const CallKind* kind = std::ranges::find(callKinds, feature.name, &CallKind::name);
        const bool isKind = kind != std::end(callKinds);
        if (isKind) {
            trials.emplace_back([&] { return cpuSeconds([&] { kind->repeat(scene); }) * 1e9 / itemsPerRun; });
            trials.emplace_back([&] { return plain.nanosecondsPerItem(); });
        }
        const std::vector<double> times =
            minimaOfInterleaved(trials, feature.size > manyItems ? Options{std::min(options.runs, 5)} : options);
        if (ours.checksum != theirs.checksum) throw std::runtime_error(feature.name + ": the checksums differ");

        if (feature.index != 1) overSol2.push_back(times[1] / times[0]);
        std::printf("| %s | %lld | %.1f | %.1f | %.2f |", feature.name.c_str(), feature.size, times[0], times[1],
                    times[1] / times[0]);
        if (isKind) {
            const std::string items = feature.size == 1 ? "" : ", " + std::to_string(feature.size);
            verdicts.push_back({feature.name + items, (times[0] - times[2]) / times[3], kind->target});
            std::printf(" %.1f | %.1f |\n", times[2], verdicts.back().plainCalls);
        } else {
            std::printf(" | |\n");
        }
        std::fflush(stdout);
    }

    std::printf("\nChecksums agree.\n\n");
    printTarget("Speed over sol2 with safeties on, geometric mean", geometricMean(overSol2), "x", Bound::AtLeast, 4);
    printTarget("Speed over sol2 with safeties on, worst case", std::ranges::min(overSol2), "x", Bound::AtLeast, 1);
    for (const Verdict& verdict : verdicts) {
        printTarget(("Plain calls for " + verdict.what).c_str(), verdict.plainCalls, "x", Bound::AtMost,
                    verdict.target);
    }
}

}  // namespace bench

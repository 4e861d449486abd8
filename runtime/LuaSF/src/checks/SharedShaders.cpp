#include <LuaSF/Checks/SharedShaders.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <set>
#include <utility>
#include <vector>

#include "extensions/OpenGl.hpp"

namespace lua_sf {
namespace {

std::atomic<std::size_t> retiredCount;

struct RetiredShader {
    explicit RetiredShader(sf::Shader& source) : shader(std::move(source)) { ++retiredCount; }
    RetiredShader(const RetiredShader&) = delete;
    RetiredShader& operator=(const RetiredShader&) = delete;
    ~RetiredShader() { --retiredCount; }

    sf::Shader shader;
};

/// What one context has done with programs, which are known by their OpenGL names.
struct ContextPrograms {
    std::set<unsigned int> loaded;
    std::set<unsigned int> drawn;
    unsigned int bound = 0;
    std::vector<std::shared_ptr<RetiredShader>> retired;
};

/// The records of the contexts that have used a program. Each context owns its record.
struct ShaderContexts {
    std::mutex mutex;
    std::map<std::uint64_t, std::weak_ptr<ContextPrograms>> byId;
};

ShaderContexts& shaderContexts() {
    // Never destroyed, because a state may be closed while the program exits.
    static auto& contexts = *new ShaderContexts;
    return contexts;
}

/// Calls `change` with the record of the active context, if a context is active.
template <class Change>
void changeActiveContext(Change change) {
    const std::uint64_t id = sf::Context::getActiveContextId();
    if (id == 0) return;
    ShaderContexts& contexts = shaderContexts();
    const std::scoped_lock lock(contexts.mutex);
    std::shared_ptr<ContextPrograms> programs = contexts.byId[id].lock();
    if (!programs) {
        std::erase_if(contexts.byId, [](const auto& entry) { return entry.second.expired(); });
        contexts.byId[id] = programs = std::make_shared<ContextPrograms>();
        GlResourceAccess::registerUnsharedGlObject(programs);
    }
    change(*programs);
}

/// Takes the program out of `shader` if it cannot be deleted yet.
void retire(sf::Shader& shader) noexcept try {
    const unsigned int name = shader.getNativeHandle();
    std::vector<std::shared_ptr<ContextPrograms>> holders;
    std::size_t users = 0;
    ShaderContexts& contexts = shaderContexts();
    const std::scoped_lock lock(contexts.mutex);
    for (const auto& entry : contexts.byId) {
        const std::shared_ptr<ContextPrograms> programs = entry.second.lock();
        if (!programs) continue;
        const bool hasDrawn = programs->drawn.erase(name) != 0;
        if (programs->loaded.erase(name) != 0 || hasDrawn) ++users;
        if (hasDrawn) holders.push_back(programs);
    }
    if (users < 2) return;
    const auto retired = std::make_shared<RetiredShader>(shader);
    for (const auto& holder : holders) holder->retired.push_back(retired);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the program is then deleted at once, as SFML would
}

}  // namespace

void watchShader(lua_glue::Call& call, sf::Shader& shader) {
    const unsigned int name = shader.getNativeHandle();
    if (name == 0) return;
    lua_glue::beforeDestruction<retire>(call, shader);
    changeActiveContext([&](ContextPrograms& programs) { programs.loaded.insert(name); });
}

ShaderReload::ShaderReload(sf::Shader& shader) : shader_(shader), previous_(std::move(shader)) {}

ShaderReload::~ShaderReload() {
    if (shader_.getNativeHandle() == 0) {
        shader_ = std::move(previous_);
    } else {
        retire(previous_);
    }
}

void noteDrawWith(const sf::Shader* shader) {
    const unsigned int name = shader ? shader->getNativeHandle() : 0;
    if (name != 0) changeActiveContext([&](ContextPrograms& programs) { programs.drawn.insert(name); });
}

void noteBound(const sf::Shader* shader) {
    noteDrawWith(shader);
    changeActiveContext([&](ContextPrograms& programs) { programs.bound = shader ? shader->getNativeHandle() : 0; });
}

void releaseRetiredShaders(sf::RenderTarget& target) {
    if (retiredCount.load(std::memory_order_relaxed) == 0 || !target.setActive(true)) return;
    std::vector<std::shared_ptr<RetiredShader>> released;
    changeActiveContext([&](ContextPrograms& programs) {
        std::erase_if(programs.retired, [&](const auto& retired) {
            if (retired->shader.getNativeHandle() == programs.bound) return false;
            released.push_back(retired);
            return true;
        });
    });
    if (released.empty()) return;
    // The script's own draw may be empty and never reach the driver. A triangle without area does, and changes no
    // pixel.
    const std::array<sf::Vertex, 3> triangle{};
    target.draw(triangle.data(), triangle.size(), sf::PrimitiveType::Triangles);
}

}  // namespace lua_sf

#include <LuaSF/Checks/SharedShaders.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "extensions/OpenGl.hpp"

namespace lua_sf {
namespace {

constexpr unsigned int glCurrentProgram = 0x8B8D;

std::atomic<std::size_t> staleContextCount;
std::atomic<bool> hasBoundShader;

struct RetiredShader;

/// What one context has done with programs, which are known by their OpenGL names. The context owns this record.
struct ContextPrograms {
    ContextPrograms() = default;
    ContextPrograms(const ContextPrograms&) = delete;
    ContextPrograms& operator=(const ContextPrograms&) = delete;
    ~ContextPrograms() { endStaleness(); }

    void markStale() noexcept {
        if (!isStale.exchange(true)) ++staleContextCount;
    }

    /// Returns whether the context was stale.
    bool endStaleness() noexcept {
        const bool wasStale = isStale.exchange(false);
        if (wasStale) --staleContextCount;
        return wasStale;
    }

    // Guarded by `ShaderContexts::mutex`.
    std::set<unsigned int> loaded;
    std::set<unsigned int> drawn;
    std::vector<std::shared_ptr<RetiredShader>> retired;

    std::atomic<bool> isStale = false;
    std::optional<sf::Shader> blank;  ///< A program for `refresh`, which no other context uses.
    GlFunction<void, unsigned int, int*> getInteger = findGlFunction<void, unsigned int, int*>("glGetIntegerv");
    GlFunction<void, unsigned int> useProgram = findGlFunction<void, unsigned int>("glUseProgram");
    GlFunction<void> flush = findGlFunction<void>("glFlush");
};

struct RetiredShader {
    RetiredShader(sf::Shader& source, const std::vector<std::shared_ptr<ContextPrograms>>& contexts)
        : users(contexts.begin(), contexts.end()), shader(std::move(source)) {}
    RetiredShader(const RetiredShader&) = delete;
    RetiredShader& operator=(const RetiredShader&) = delete;

    ~RetiredShader() {
        for (const auto& user : users) {
            if (const auto programs = user.lock()) programs->markStale();
        }
    }

    std::vector<std::weak_ptr<ContextPrograms>> users;
    sf::Shader shader;
};

/// The records of the contexts that have used a program, by SFML's context ids.
struct ShaderContexts {
    std::mutex mutex;
    std::map<std::uint64_t, std::weak_ptr<ContextPrograms>> byId;
};

ShaderContexts& shaderContexts() {
    // Never destroyed, because a state may be closed while the program exits.
    static auto& contexts = *new ShaderContexts;
    return contexts;
}

/// The record of the active context, or null if no context is active.
std::shared_ptr<ContextPrograms> activePrograms() {
    const std::uint64_t id = sf::Context::getActiveContextId();
    if (id == 0) return nullptr;
    ShaderContexts& contexts = shaderContexts();
    const std::scoped_lock lock(contexts.mutex);
    if (auto known = contexts.byId[id].lock()) return known;
    std::erase_if(contexts.byId, [](const auto& entry) { return entry.second.expired(); });
    auto programs = std::make_shared<ContextPrograms>();
    contexts.byId[id] = programs;
    GlResourceAccess::registerUnsharedGlObject(programs);
    return programs;
}

/// Adds the program `name` to one of the active context's sets.
void noteProgram(std::set<unsigned int> ContextPrograms::* set, unsigned int name) {
    const auto programs = name != 0 ? activePrograms() : nullptr;
    if (!programs) return;
    const std::scoped_lock lock(shaderContexts().mutex);
    (*programs.*set).insert(name);
}

/// Call before the program of `shader` is deleted. Takes the program out of `shader` unless only the active context has
/// used it.
void retire(sf::Shader& shader) noexcept try {
    const unsigned int name = shader.getNativeHandle();
    std::vector<std::shared_ptr<ContextPrograms>> users;
    std::vector<ContextPrograms*> holders;
    bool isShared = false;
    ShaderContexts& contexts = shaderContexts();
    const std::scoped_lock lock(contexts.mutex);
    for (const auto& [id, record] : contexts.byId) {
        const auto programs = record.lock();
        if (!programs) continue;
        const bool hasDrawn = programs->drawn.erase(name) != 0;
        if (programs->loaded.erase(name) == 0 && !hasDrawn) continue;
        users.push_back(programs);
        if (hasDrawn) holders.push_back(programs.get());
        isShared = isShared || id != sf::Context::getActiveContextId();
    }
    if (!isShared) return;
    const auto retired = std::make_shared<RetiredShader>(shader, users);
    for (ContextPrograms* holder : holders) {
        holder->retired.push_back(retired);
        holder->markStale();
    }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the program is then deleted at once, as SFML would
}

/// Makes the active context drop its last program, by drawing an empty triangle with two others. One alone might be the
/// program that the context already has.
void refresh(ContextPrograms& programs, sf::RenderTarget& target) {
    // Mesa unbinds a context's program at the first flush after the deletion, so that has to happen before the draws.
    programs.flush();
    if (!programs.blank) {
        constexpr std::string_view vertex = "void main() { gl_Position = vec4(0.0); }";
        constexpr std::string_view fragment = "void main() { gl_FragColor = vec4(0.0); }";
        static_cast<void>(programs.blank.emplace().loadFromMemory(vertex, fragment));
    }
    const std::array<sf::Vertex, 3> triangle{};
    target.draw(triangle.data(), triangle.size(), sf::PrimitiveType::Triangles, &*programs.blank);
    target.draw(triangle.data(), triangle.size(), sf::PrimitiveType::Triangles);
}

/// Gives up the context's share in its retired programs, except the one named `bound`, with which it goes on drawing.
void releaseRetired(ContextPrograms& programs, unsigned int bound) {
    const std::scoped_lock lock(shaderContexts().mutex);
    std::erase_if(programs.retired, [&](const auto& retired) { return retired->shader.getNativeHandle() != bound; });
}

}  // namespace

void watchShader(lua_glue::Call& call, sf::Shader& shader) { lua_glue::beforeDestruction<retire>(call, shader); }

void noteLoaded(const sf::Shader& shader) { noteProgram(&ContextPrograms::loaded, shader.getNativeHandle()); }

void noteDrawWith(const sf::Shader* shader) {
    if (shader) noteProgram(&ContextPrograms::drawn, shader->getNativeHandle());
}

void noteBound() { hasBoundShader = true; }

void noteUniformChange(const sf::Shader& shader) {
    ShaderContexts& contexts = shaderContexts();
    const std::scoped_lock lock(contexts.mutex);
    for (const auto& [id, record] : contexts.byId) {
        const auto programs = id != sf::Context::getActiveContextId() ? record.lock() : nullptr;
        if (programs && programs->drawn.contains(shader.getNativeHandle())) programs->markStale();
    }
}

void replaceProgram(sf::Shader& shader, sf::Shader& loaded) {
    noteLoaded(loaded);
    retire(shader);
    shader = std::move(loaded);
}

void prepareShaders(sf::RenderTarget& target) {
    if ((staleContextCount == 0 && !hasBoundShader) || !target.setActive(true)) return;
    const auto programs = activePrograms();
    if (!programs || !programs->getInteger || !programs->useProgram || !programs->flush) return;
    const bool isStale = programs->endStaleness();
    if (!isStale && !hasBoundShader) return;
    int current = 0;
    programs->getInteger(glCurrentProgram, &current);
    const auto bound = static_cast<unsigned int>(current);
    noteProgram(&ContextPrograms::drawn, bound);
    if (!isStale) return;
    refresh(*programs, target);
    programs->useProgram(bound);
    releaseRetired(*programs, bound);
}

}  // namespace lua_sf

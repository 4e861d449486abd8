#include <LuaSF/Checks/StateCache.hpp>

#include <LuaSF/Checks/SharedShaders.hpp>

#include <SFML/Window/Context.hpp>

#include <atomic>
#include <cstdint>

#include "extensions/OpenGl.hpp"

namespace lua_sf {
namespace {

std::atomic<bool> hasBoundVertexBuffer;

/// The context in which this thread last drew. It is zero once a target has used any other context, or none.
thread_local std::uint64_t drawingContext = 0;

bool isDrawingContextActive() { return drawingContext != 0 && drawingContext == sf::Context::getActiveContextId(); }

void discardCache(sf::RenderTarget& target) {
    // RenderTarget's own `setActive` changes no OpenGL state. It only invalidates SFML's cache of that state.
    static_cast<void>(target.sf::RenderTarget::setActive(false));
    drawingContext = 0;
}

/// SFML never flushes a render texture's draws, and llvmpipe piles them up until a window is displayed or a pixel is
/// read. A flush is slow on some drivers, so only one call in many makes it.
void flushNowAndThen() {
    constexpr unsigned int period = 64;
    thread_local unsigned int calls = 0;
    if (++calls % period != 0) return;
    if (const auto flush = findGlFunction<void>("glFlush")) flush();
}

}  // namespace

void followContext(sf::RenderTarget& target) {
    if (!isDrawingContextActive()) discardCache(target);
}

void prepareContext(sf::RenderTarget& target) {
    if (isDrawingContextActive()) return prepareShaders(target);
    discardCache(target);
    if (!target.setActive(true)) return;
    // SFML sets a context up only if the context's first target draws. That target may merely have been cleared.
    target.resetGLStates();
    // The reset marks the cache as valid, although it leaves sRGB conversion as it was.
    discardCache(target);
    drawingContext = sf::Context::getActiveContextId();
    prepareShaders(target);
}

void bindVertexBuffer(const sf::VertexBuffer* buffer) {
    if (buffer) hasBoundVertexBuffer = true;
    sf::VertexBuffer::bind(buffer);
}

void unbindVertexBuffer(sf::RenderTarget& target) {
    if (hasBoundVertexBuffer && target.setActive(true)) sf::VertexBuffer::bind(nullptr);
}

void popGLStates(sf::RenderTarget& target) {
    target.popGLStates();
    discardCache(target);
}

void bindFrameBuffer(sf::RenderTexture& target) {
    followContext(target);
    if (target.setActive(true)) flushNowAndThen();
}

}  // namespace lua_sf

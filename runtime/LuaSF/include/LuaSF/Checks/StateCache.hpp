#pragma once

// Keeps SFML's cache of the OpenGL state true. Each render target has one cache, but the state belongs to a context,
// and a render texture draws in whichever context is active. With a stale cache, SFML draws nothing, draws into another
// target, or lets the driver read vertices that have been freed.

#include <SFML/Graphics/RenderTexture.hpp>
#include <SFML/Graphics/VertexBuffer.hpp>

namespace lua_sf {

/// Call before a target uses OpenGL. Discards the target's cache unless the last draw was in the active context.
void followContext(sf::RenderTarget& target);
/// Call before drawing. Does what `followContext` does, and also sets up the state of a context that is new to drawing.
void prepareContext(sf::RenderTarget& target);

/// Replaces `VertexBuffer::bind`, and records for `unbindVertexBuffer` that a script has bound a buffer.
void bindVertexBuffer(const sf::VertexBuffer* buffer);
/// Call before drawing. Unbinds any vertex buffer that a script has left bound, because OpenGL would treat SFML's
/// vertex pointers as offsets into that buffer.
void unbindVertexBuffer(sf::RenderTarget& target);

/// Replaces `RenderTarget::popGLStates`. The restored OpenGL state may point at freed vertices, so this also discards
/// the cache.
void popGLStates(sf::RenderTarget& target);

/// Call before `RenderTexture::display`. That function records the texture as the active target without binding its
/// frame buffer, so the texture's next draw would go to the previous target. Also flushes OpenGL now and then.
void bindFrameBuffer(sf::RenderTexture& target);

}  // namespace lua_sf

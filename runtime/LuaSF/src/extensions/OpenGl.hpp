#pragma once

// Direct calls of OpenGL, for what SFML does not offer. OpenGL's own header differs between systems, so each caller
// declares the constants and signatures that it needs.

#include <SFML/Window/Context.hpp>
#include <SFML/Window/GlResource.hpp>

#ifdef SFML_SYSTEM_WINDOWS
#define LUASF_GL_CALL __stdcall
#else
#define LUASF_GL_CALL
#endif

namespace lua_sf {

/// Makes SFML's protected members public.
struct GlResourceAccess : sf::GlResource {
    using sf::GlResource::registerUnsharedGlObject;
    using sf::GlResource::TransientContextLock;
};

/// Keeps an OpenGL context active on this thread. Only the outermost lock may have to activate one, which is slow.
using ContextLock = GlResourceAccess::TransientContextLock;

template <class Result, class... Parameters>
using GlFunction = Result(LUASF_GL_CALL*)(Parameters...);

/// The OpenGL function `name`, or null. Needs a ContextLock.
template <class Result, class... Parameters>
GlFunction<Result, Parameters...> findGlFunction(const char* name) {
    return reinterpret_cast<GlFunction<Result, Parameters...>>(sf::Context::getFunction(name));
}

}  // namespace lua_sf

#pragma once

#include "objects/World.hpp"

#include <LuaGlue/Session.hpp>

namespace lua_glue::detail {

/// Keeps the collector and destructors off a real-time thread that holds the VM. A destructor may wait for that very
/// thread.
class RealTimeSection {
public:
    RealTimeSection(lua_State* state, Session& session) noexcept;
    RealTimeSection(const RealTimeSection&) = delete;
    RealTimeSection& operator=(const RealTimeSection&) = delete;
    ~RealTimeSection();

private:
    lua_State* state_;
    Session& session_;
    World* world_;
    bool wasCollecting_;
    bool wasDestroying_;
    bool wasRealTime_;
};

}  // namespace lua_glue::detail

#pragma once

// The lifetime of objects that are not bare values. Nothing here touches Lua, and all of it runs inside the VM.

#include <LuaGlue/Call.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lua_glue::detail {

struct Control;
struct World;

/// One thing that an object keeps alive.
struct Link {
    Control* target = nullptr;  ///< Null for data, and for a bare value, which only the Lua side of the link keeps.
    const void* address = nullptr;
    std::size_t size = 0;
    bool pins = false;  ///< Points at memory that a call on the target could free.
    bool lends = false;
    std::shared_ptr<const void> data = nullptr;
};

/// What rules remember about an object, or about a part of it.
struct Note {
    const void* kind;
    const void* object;
    std::shared_ptr<void> value;
};

/// Handles, links and running calls each hold a use. The object dies with the last use and before what it links to,
/// in whatever order Lua finalizes the handles.
struct Control : ControlHead {
    enum Flags : std::uint32_t {
        Closed = 1,
        Reentrant = 2,  ///< Has callbacks, or links to something that has.
        Lent = 4,       ///< Another thread reads it for `borrower`.
        Volatile = 8,   ///< References depend on `generation`.
        Scoped = 16,    ///< Lent to a callback while it runs.
    };

    World* world = nullptr;
    const Class* type = nullptr;
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;  ///< Null when the object is borrowed or shared.
    std::shared_ptr<void> shared;
    std::size_t uses = 0;
    std::size_t holders = 0;  ///< How many of the uses are links.
    std::size_t pins = 0;
    std::size_t bytes = 0;
    std::uint64_t generation = 0;
    std::uint64_t visit = 0;  ///< The last walk over links that reached it.
    const Control* borrower = nullptr;
    const void* changer = nullptr;  ///< The Guard of a running call that may free memory that the object manages.
    std::map<std::string, Link, std::less<>> links;
    std::vector<Note> notes;
    Control* previous = nullptr;
    Control* next = nullptr;

    /// Makes a block with one use.
    static Control* create(World& world, const Class* type, void* object, void (*destroy)(void*));

    /// Drops a use.
    void release() noexcept;

    /// Keeps `link` under `key`, and then lets go of what was there.
    void setLink(std::string_view key, const Link& link);
    void dropLink(std::string_view key) noexcept;

    [[nodiscard]] bool linksTo(const Control& target) const noexcept;

    /// Sets `Reentrant` on it, and on all that already keep it.
    void markReentrant() noexcept;

    /// Updates the world's count of native memory.
    void measure() noexcept;
};

/// The control block of every handle that is closed.
extern Control closedControl;

/// Destroys the objects that have lost their last use, unless `World::destroying` is set.
void destroyDying(World& home) noexcept;

/// Destroys whatever a closing state has left: cycles, and objects that Lua made too late to finalize.
void destroyAll(World& world) noexcept;

inline Control& controlOf(const Handle& handle) noexcept { return *static_cast<Control*>(handle.control); }

/// A handle into an object that `control` owns.
struct Reference : Handle {
    bool isVolatile = false;
    std::uint64_t generation = 0;
    Locator locate = nullptr;  ///< For an element: `address` is then its container.
    lua_Integer index = 0;
    std::ptrdiff_t offset = 0;  ///< Of a member within the element.
};

}  // namespace lua_glue::detail

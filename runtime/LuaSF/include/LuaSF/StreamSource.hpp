#pragma once

#include <LuaGlue/Call.hpp>
#include <LuaSF.hpp>

#include <SFML/System/InputStream.hpp>

#include <memory>

namespace lua_sf {

/// The stream that SFML gets for an argument of a call. One that is written in Lua is read into memory at once; any
/// other is read from a position that only SFML moves.
class LUASF_API StreamSource {
public:
    StreamSource(lua_glue::Call& call, sf::InputStream& stream);

    [[nodiscard]] sf::InputStream& stream() const noexcept { return *stream_; }

    /// Makes the object that was opened keep the memory, under the slot "copy".
    void giveTo(int holder) const;

private:
    lua_glue::Call& call_;
    sf::InputStream* stream_;
    std::shared_ptr<const void> copy_;
    std::size_t size_ = 0;
};

}  // namespace lua_sf

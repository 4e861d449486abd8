#pragma once

#include <LuaGlue/Call.hpp>
#include <LuaSF.hpp>

#include <SFML/System/InputStream.hpp>

#include <memory>

namespace lua_sf {

/// Wraps an InputStream argument before SFML reads it. A stream that is written in Lua is copied into memory at once,
/// because SFML reads inside C decoders and on the audio thread, where Lua cannot run. Any other stream gets a read
/// position of its own, which a script cannot move.
class LUASF_API StreamSource {
public:
    StreamSource(lua_glue::Call& call, sf::InputStream& stream);

    /// The stream to pass to SFML. It lasts as long as this object, unless `giveTo` is called.
    [[nodiscard]] sf::InputStream& stream() const noexcept { return *stream_; }

    /// Makes the object at stack index `holder` keep `stream()` alive, in its slot "copy". For fonts, music and sound
    /// files, which go on reading after the call.
    void giveTo(int holder) const;

private:
    lua_glue::Call& call_;
    std::shared_ptr<sf::InputStream> stream_;
    std::size_t copiedBytes_ = 0;
};

}  // namespace lua_sf

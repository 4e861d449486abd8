#pragma once

// How Lua streams and recorders serve an audio thread, which never waits for the VM.

#include <LuaGlue/Implementation.hpp>
#include <LuaSF.hpp>

#include <SFML/Audio/SoundRecorder.hpp>
#include <SFML/Audio/SoundStream.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace lua_sf {

/// Plays silence while the VM is taken. An error ends the stream for good.
class LUASF_API StreamPolicy {
public:
    StreamPolicy(sf::SoundStream& stream, const lua_glue::Implementation& methods);
    StreamPolicy(const StreamPolicy&) = delete;
    StreamPolicy& operator=(const StreamPolicy&) = delete;
    ~StreamPolicy();

    bool onGetData(sf::SoundStream::Chunk& chunk);
    /// SFML seeks on any thread, so the script hears of it just before its next onGetData.
    void onSeek(sf::Time offset) noexcept;
    /// Gives the answer that the script gave right after its last chunk, while the VM was at hand.
    std::optional<std::uint64_t> onLoop();

private:
    lua_glue::Outcome deliverSeek();
    lua_glue::Outcome fetch(unsigned int channels, bool& continues);
    void askForLoop();

    sf::SoundStream& stream_;
    lua_glue::Method getData_;
    lua_glue::Method seek_;
    lua_glue::Method loop_;
    std::atomic<std::int64_t> pendingSeek_;
    std::vector<std::int16_t> samples_;
    bool hasFailed_ = false;
    bool hasAskedForLoop_ = false;
    std::optional<std::uint64_t> loopStart_;
};

/// Queues samples while the VM is taken.
class LUASF_API RecorderPolicy {
public:
    RecorderPolicy(sf::SoundRecorder& recorder, const lua_glue::Implementation& methods);
    RecorderPolicy(const RecorderPolicy&) = delete;
    RecorderPolicy& operator=(const RecorderPolicy&) = delete;
    ~RecorderPolicy();

    bool onStart();
    bool onProcessSamples(const std::int16_t* samples, std::size_t count);
    /// Delivers what is still queued first.
    void onStop();

private:
    sf::SoundRecorder& recorder_;
    lua_glue::Method start_;
    lua_glue::Method process_;
    lua_glue::Method stop_;
    std::vector<std::int16_t> queue_;
    std::atomic<bool> wantsSamples_{false};
    bool isDying_ = false;
};

}  // namespace lua_sf

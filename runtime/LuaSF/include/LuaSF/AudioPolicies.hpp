#pragma once

// How Lua streams and recorders serve an audio thread, which never waits for the VM.

#include <LuaGlue/Implementation.hpp>
#include <LuaSF.hpp>
#include <LuaSF/PeriodicTask.hpp>

#include <SFML/Audio/SoundRecorder.hpp>
#include <SFML/Audio/SoundStream.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace lua_sf {

/// Asks the script for samples ahead of time, whenever the VM is free, so that the audio thread only reads a queue. An
/// error ends the stream for good.
class LUASF_API StreamPolicy {
public:
    StreamPolicy(sf::SoundStream& stream, const lua_glue::Implementation& methods);
    StreamPolicy(const StreamPolicy&) = delete;
    StreamPolicy& operator=(const StreamPolicy&) = delete;
    ~StreamPolicy();

    /// Gives silence if the queue is empty.
    bool onGetData(sf::SoundStream::Chunk& chunk);
    /// SFML seeks on any thread, so the script hears of it just before its next onGetData.
    void onSeek(sf::Time offset) noexcept;
    /// Gives the answer that the script gave right after its last chunk.
    std::optional<std::uint64_t> onLoop();

private:
    class Feeder;

    sf::SoundStream& stream_;
    std::shared_ptr<Feeder> feeder_;
    PeriodicTask feeding_;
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

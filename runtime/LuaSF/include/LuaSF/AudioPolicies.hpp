#pragma once

// The native halves of sf.LuaSoundStream and sf.LuaSoundRecorder. The generated subclasses forward SFML's virtual calls
// to these classes (the rule key `policy`). Both queue samples, because an audio thread must never wait for the VM.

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

/// Plays a sound stream that is written in Lua. A background task calls the script's `onGetData` ahead of time,
/// whenever the VM is free, and the audio thread only reads the queued chunks. A Lua error ends the stream permanently.
class LUASF_API StreamPolicy {
public:
    StreamPolicy(sf::SoundStream& stream, const lua_glue::Implementation& methods);
    StreamPolicy(const StreamPolicy&) = delete;
    StreamPolicy& operator=(const StreamPolicy&) = delete;
    ~StreamPolicy();

    /// Sets `chunk` to the next queued chunk, or to silence if the queue is empty. Returns false for the last chunk.
    bool onGetData(sf::SoundStream::Chunk& chunk);
    /// Discards the queued chunks. SFML may seek on any thread, so the script's `onSeek` is called later, just before
    /// its next `onGetData`.
    void onSeek(sf::Time offset) noexcept;
    /// Returns the sample at which a looping stream continues. The script's `onLoop` was asked for it when the last
    /// chunk was fetched.
    std::optional<std::uint64_t> onLoop();

private:
    class Feeder;

    sf::SoundStream& stream_;
    std::shared_ptr<Feeder> feeder_;
    PeriodicTask feeding_;
};

/// Passes captured samples to a recorder that is written in Lua. Samples are queued while another thread holds the VM.
class LUASF_API RecorderPolicy {
public:
    RecorderPolicy(sf::SoundRecorder& recorder, const lua_glue::Implementation& methods);
    RecorderPolicy(const RecorderPolicy&) = delete;
    RecorderPolicy& operator=(const RecorderPolicy&) = delete;
    ~RecorderPolicy();

    /// Calls the script's `onStart`, if it has one, and returns whether to start capturing.
    bool onStart();
    /// Appends the samples to the queue, and passes the whole queue to the script if the VM is free.
    bool onProcessSamples(const std::int16_t* samples, std::size_t count);
    /// Passes the remaining queued samples to the script, then calls the script's `onStop`, if it has one.
    void onStop();

private:
    sf::SoundRecorder& recorder_;
    lua_glue::Method start_;
    lua_glue::Method process_;
    lua_glue::Method stop_;
    std::vector<std::int16_t> queue_;
    std::atomic<bool> wantsSamples_{false};
    bool isBeingDestroyed_ = false;
};

}  // namespace lua_sf

#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace lua_sf {

/// One result of a script's onGetData.
struct QueuedChunk {
    std::vector<std::int16_t> samples;
    bool isLast = false;
    /// For a last chunk of a looping stream: the sample at which the chunks after it start.
    std::optional<std::uint64_t> loopStart;
};

/// The chunks of a Lua sound stream, between the thread that fetches them and the audio thread. Its lock is held only
/// to move list nodes, and the audio thread neither allocates nor frees any.
class ChunkQueue {
public:
    /// Where the next chunk belongs.
    struct Position {
        std::uint64_t seekCount;
        std::optional<std::int64_t> seek;  ///< In microseconds, if the script has not heard of the last seek.
    };

    /// How many samples are missing from `target`. None while the stream is stopped, or once its last chunk is queued.
    std::size_t shortfall(std::size_t target);
    /// Also frees the chunks that have been played.
    Position beginFetch();
    /// Drops a chunk that a seek has overtaken. If `rewinds`, the script is to seek to zero before the next one.
    void push(Position position, QueuedChunk chunk, bool rewinds);
    /// Notes that the script has heard of the position's seek.
    void acknowledgeSeek(Position position);
    /// Ends the stream for good, after the chunks that are queued.
    void fail();

    /// For the audio thread: the next chunk, which lasts until the next call, or null if there is none yet.
    const QueuedChunk* pop(bool isLooping) noexcept;
    /// For the audio thread: `loopStart` of the chunk that it took last.
    [[nodiscard]] std::optional<std::uint64_t> loopStart() const noexcept;
    /// Drops the queued chunks, unless they are those that the seek asks for.
    void seek(std::int64_t microseconds) noexcept;

private:
    std::mutex mutex_;
    std::list<QueuedChunk> ready_;
    std::list<QueuedChunk> playing_;  ///< At most one, which only the audio thread touches.
    std::list<QueuedChunk> played_;
    std::size_t readySamples_ = 0;
    std::uint64_t seekCount_ = 0;
    std::optional<std::int64_t> pendingSeek_;
    /// The audio thread, between an empty last chunk and the seek to zero with which the mixer then loops.
    std::thread::id rewindingThread_;
    bool isWanted_ = false;
    bool hasEnded_ = false;
    bool hasFailed_ = false;
};

}  // namespace lua_sf

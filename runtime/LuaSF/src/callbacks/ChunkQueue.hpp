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
    /// In the last chunk of a looping stream: the sample offset at which playback continues.
    std::optional<std::uint64_t> loopStart;
};

/// Passes the chunks of a Lua sound stream from the producer, which fetches them from the script, to the audio thread.
/// The mutex is held only to splice list nodes, and the audio thread never allocates or frees a node.
class ChunkQueue {
public:
    /// The state of seeking when a fetch began. If `seekCount` has changed since, the fetched chunk is out of date.
    struct SeekState {
        std::uint64_t seekCount;
        std::optional<std::int64_t> pendingSeek;  ///< In microseconds. Set until the script's onSeek has been called.
    };

    /// How many more samples the queue needs to hold `target`. Zero until the audio thread asks for a chunk after a
    /// start or a seek, and zero once the stream's last chunk is queued.
    std::size_t shortfall(std::size_t target);
    /// Call before fetching a chunk, and pass the result to `push`. Also frees the chunks that have been played.
    SeekState beginFetch();
    /// Appends `chunk`, or discards it if there has been a seek since `fetchedAt`. If `rewinds`, a seek to zero becomes
    /// pending for the script.
    void push(SeekState fetchedAt, QueuedChunk chunk, bool rewinds);
    /// Clears the pending seek after the script's onSeek has been called, unless a newer seek has replaced it.
    void acknowledgeSeek(SeekState fetchedAt);
    /// Ends the stream permanently, once the queued chunks have been played.
    void fail();

    /// For the audio thread: takes the next chunk, which stays valid until the next call. Null if the queue is empty.
    const QueuedChunk* pop(bool isLooping) noexcept;
    /// For the audio thread: the `loopStart` of the chunk that `pop` returned last.
    [[nodiscard]] std::optional<std::uint64_t> loopStart() const noexcept;
    /// Discards the queued chunks, and makes the seek pending for the script. The mixer's own rewind at the end of a
    /// loop is ignored, because the queued chunks already start at zero.
    void seek(std::int64_t microseconds) noexcept;

private:
    std::mutex mutex_;
    std::list<QueuedChunk> ready_;
    std::list<QueuedChunk> playing_;  ///< The chunk that `pop` returned last. Only the audio thread uses it.
    std::list<QueuedChunk> played_;
    std::size_t readySamples_ = 0;
    std::uint64_t seekCount_ = 0;
    std::optional<std::int64_t> pendingSeek_;
    /// Identifies the mixer's own rewind: set to the audio thread from popping an empty last chunk until the seek to
    /// zero that follows it.
    std::thread::id rewindingThread_;
    bool isWanted_ = false;
    bool hasEnded_ = false;
    bool hasFailed_ = false;
};

}  // namespace lua_sf

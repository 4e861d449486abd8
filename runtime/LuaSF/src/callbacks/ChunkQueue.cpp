#include "callbacks/ChunkQueue.hpp"

#include <utility>

namespace lua_sf {
namespace {

const QueuedChunk endOfStream{{}, true, std::nullopt};

}  // namespace

std::size_t ChunkQueue::shortfall(std::size_t target) {
    const std::scoped_lock lock(mutex_);
    return isWanted_ && !hasEnded_ && !hasFailed_ && readySamples_ < target ? target - readySamples_ : 0;
}

ChunkQueue::SeekState ChunkQueue::beginFetch() {
    std::list<QueuedChunk> freedAfterUnlocking;
    const std::scoped_lock lock(mutex_);
    freedAfterUnlocking.swap(played_);
    return {seekCount_, pendingSeek_};
}

void ChunkQueue::acknowledgeSeek(SeekState fetchedAt) {
    const std::scoped_lock lock(mutex_);
    if (fetchedAt.seekCount == seekCount_) pendingSeek_.reset();
}

void ChunkQueue::push(SeekState fetchedAt, QueuedChunk chunk, bool rewinds) {
    std::list<QueuedChunk> node;
    const QueuedChunk& added = node.emplace_back(std::move(chunk));
    const std::scoped_lock lock(mutex_);
    if (fetchedAt.seekCount != seekCount_) return;
    readySamples_ += added.samples.size();
    hasEnded_ = added.isLast && !added.loopStart;
    if (rewinds) pendingSeek_ = 0;
    ready_.splice(ready_.end(), node);
}

void ChunkQueue::fail() {
    const std::scoped_lock lock(mutex_);
    hasFailed_ = true;
}

const QueuedChunk* ChunkQueue::pop(bool isLooping) noexcept {
    const std::scoped_lock lock(mutex_);
    isWanted_ = true;
    rewindingThread_ = {};
    played_.splice(played_.end(), playing_);
    if (ready_.empty()) return hasFailed_ ? &endOfStream : nullptr;
    playing_.splice(playing_.end(), ready_, ready_.begin());
    const QueuedChunk& chunk = playing_.front();
    readySamples_ -= chunk.samples.size();
    if (chunk.samples.empty() && chunk.loopStart && isLooping) rewindingThread_ = std::this_thread::get_id();
    return &chunk;
}

std::optional<std::uint64_t> ChunkQueue::loopStart() const noexcept {
    return playing_.empty() ? std::nullopt : playing_.front().loopStart;
}

void ChunkQueue::seek(std::int64_t microseconds) noexcept {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(rewindingThread_, {}) == std::this_thread::get_id() && microseconds == 0) return;
    played_.splice(played_.end(), ready_);
    readySamples_ = 0;
    ++seekCount_;
    pendingSeek_ = microseconds;
    isWanted_ = hasEnded_ = false;
}

}  // namespace lua_sf

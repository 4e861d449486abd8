#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>

namespace lua_glue::lifecycle {

/// The deferred error queue: a bounded ring of messages for any number of writers and readers. No operation blocks or
/// allocates.
class ErrorQueue {
public:
    ErrorQueue() noexcept;

    /// Adds "label: message", truncated to fit. If the queue is full, drops it and records the overflow.
    void push(std::string_view label, std::string_view message) noexcept;

    /// Moves the oldest message to `buffer`, which must not be empty. Once the queue is drained, gives one notice if
    /// messages were dropped. Returns false if there is nothing to take.
    bool take(std::span<char> buffer) noexcept;

private:
    static constexpr std::size_t capacity = 64;
    static constexpr std::size_t messageSize = 512;

    struct Slot {
        /// Whose turn it is to use the slot: `p` for the writer at position `p`, and `p + 1` for the reader there.
        std::atomic<std::size_t> turn;
        std::array<char, messageSize> text;
    };

    /// Claims the slot at `cursor` and advances the cursor. `offset` is 0 for a writer and 1 for a reader. Returns null
    /// if the queue is full or empty.
    Slot* claim(std::atomic<std::size_t>& cursor, std::size_t offset) noexcept;

    std::array<Slot, capacity> slots_;
    std::atomic<std::size_t> writeCursor_{0};
    std::atomic<std::size_t> readCursor_{0};
    std::atomic<bool> overflowed_{false};
};

}  // namespace lua_glue::lifecycle

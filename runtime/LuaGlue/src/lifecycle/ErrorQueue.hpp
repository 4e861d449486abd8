#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>

namespace lua_glue::lifecycle {

/// A bounded queue of messages for any number of writers and readers. No operation blocks or allocates.
class ErrorQueue {
public:
    ErrorQueue() noexcept;

    void push(std::string_view label, std::string_view message) noexcept;

    /// Writes the oldest message, or else one notice of those that found the queue full. `buffer` is not empty.
    bool take(std::span<char> buffer) noexcept;

private:
    static constexpr std::size_t capacity = 64;
    static constexpr std::size_t messageSize = 512;

    struct Slot {
        /// The position that may use this slot next: p for the writer of p, p + 1 for its reader.
        std::atomic<std::size_t> turn;
        std::array<char, messageSize> text;
    };

    /// Advances `cursor` past a slot whose turn is `offset` ahead of it. Null if the queue is full or empty.
    Slot* claim(std::atomic<std::size_t>& cursor, std::size_t offset) noexcept;

    std::array<Slot, capacity> slots_;
    std::atomic<std::size_t> writeCursor_{0};
    std::atomic<std::size_t> readCursor_{0};
    std::atomic<bool> overflowed_{false};
};

}  // namespace lua_glue::lifecycle

#include "ErrorQueue.hpp"

#include <initializer_list>

namespace lua_glue::lifecycle {
namespace {

void joinInto(std::span<char> buffer, std::initializer_list<std::string_view> parts) noexcept {
    std::size_t length = 0;
    for (const std::string_view part : parts) {
        length += part.copy(&buffer[length], buffer.size() - 1 - length);
    }
    buffer[length] = '\0';
}

}  // namespace

ErrorQueue::ErrorQueue() noexcept {
    for (std::size_t position = 0; position < capacity; ++position) {
        slots_[position].turn.store(position, std::memory_order_relaxed);
    }
}

void ErrorQueue::push(std::string_view label, std::string_view message) noexcept {
    Slot* slot = claim(writeCursor_, 0);
    if (slot == nullptr) {
        overflowed_ = true;
        return;
    }
    joinInto(slot->text, {label, ": ", message});
    slot->turn += 1;
}

bool ErrorQueue::take(std::span<char> buffer) noexcept {
    if (Slot* slot = claim(readCursor_, 1)) {
        joinInto(buffer, {slot->text.data()});
        slot->turn += capacity - 1;
        return true;
    }
    if (!overflowed_.exchange(false)) return false;
    joinInto(buffer, {"LuaGlue: deferred callback error queue overflow; later errors were dropped"});
    return true;
}

ErrorQueue::Slot* ErrorQueue::claim(std::atomic<std::size_t>& cursor, std::size_t offset) noexcept {
    std::size_t position = cursor;
    while (true) {
        Slot& slot = slots_[position % capacity];
        const auto lead = static_cast<std::ptrdiff_t>(slot.turn - (position + offset));
        if (lead < 0) return nullptr;
        if (lead > 0) {
            position = cursor;
        } else if (cursor.compare_exchange_weak(position, position + 1)) {
            return &slot;
        }
    }
}

}  // namespace lua_glue::lifecycle

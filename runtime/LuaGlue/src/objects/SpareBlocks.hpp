#pragma once

#include <cstddef>
#include <new>
#include <utility>

#if defined(__SANITIZE_ADDRESS__)
#define LUAGLUE_CHECKS_ADDRESSES
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LUAGLUE_CHECKS_ADDRESSES
#endif
#endif

namespace lua_glue::detail {

/// Keeps the memory of dead control blocks for new ones. The collector frees hundreds at a time, which overflows the
/// allocator's own caches.
class SpareBlocks {
public:
    SpareBlocks() = default;
    SpareBlocks(const SpareBlocks&) = delete;
    SpareBlocks& operator=(const SpareBlocks&) = delete;
    ~SpareBlocks() {
        while (first_) ::operator delete(std::exchange(first_, first_->next));
    }

    /// Memory as `operator new` returns it. Every call must have the same `size`.
    [[nodiscard]] void* take(std::size_t size) {
        if (!first_) return ::operator new(size);
        --count_;
        return std::exchange(first_, first_->next);
    }

    void give(void* memory) noexcept {
        if (count_ == most) return ::operator delete(memory);
        ++count_;
        first_ = ::new (memory) Spare{first_};
    }

private:
    struct Spare {
        Spare* next;
    };

#ifdef LUAGLUE_CHECKS_ADDRESSES
    static constexpr std::size_t most = 0;  // Reuse would hide a use after free from AddressSanitizer.
#else
    static constexpr std::size_t most = 2048;
#endif

    Spare* first_ = nullptr;
    std::size_t count_ = 0;
};

}  // namespace lua_glue::detail

#pragma once

namespace lua_glue::detail {

/// The member of a `T` that links it into an IntrusiveList.
template <class T>
struct ListHook {
    T* next = nullptr;
    T** incoming = nullptr;  ///< The pointer to this node; null while the node is in no list.

    [[nodiscard]] bool isListed() const noexcept { return incoming != nullptr; }
};

/// A linked list that never allocates, for code that must not fail. Removing a node takes constant time.
template <class T, ListHook<T> T::* hook>
class IntrusiveList {
public:
    IntrusiveList() = default;
    IntrusiveList(const IntrusiveList&) = delete;
    IntrusiveList& operator=(const IntrusiveList&) = delete;

    /// The newest node, or null.
    [[nodiscard]] T* first() const noexcept { return first_; }
    [[nodiscard]] static T* after(const T& node) noexcept { return (node.*hook).next; }

    void add(T& node) noexcept {
        node.*hook = {first_, &first_};
        if (first_) (first_->*hook).incoming = &(node.*hook).next;
        first_ = &node;
    }

    /// Removes `node` from its list, if it is in one.
    static void remove(T& node) noexcept {
        ListHook<T>& own = node.*hook;
        if (!own.isListed()) return;
        *own.incoming = own.next;
        if (own.next) (own.next->*hook).incoming = own.incoming;
        own = {};
    }

private:
    T* first_ = nullptr;
};

}  // namespace lua_glue::detail

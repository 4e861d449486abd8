#include "Directory.hpp"

#include <array>
#include <cstdint>
#include <thread>

namespace lua_glue::lifecycle::directory {
namespace {

/// Nodes are reused but never freed, so readers can walk a chain without a lock.
struct Node {
    std::atomic<const lua_State*> thread{nullptr};
    std::atomic<Node*> next{nullptr};
    /// How many threads may be reading `session`. `remove` waits for them.
    std::atomic<int> readers{0};
    LiveSession* session = nullptr;
};

// A prime, because Lua threads are often allocated at a fixed stride.
constinit std::array<Node, 4093> chains{};

// A spin lock, because std::mutex has a destructor on some platforms, and hosts close states from static destructors.
constinit std::atomic_flag writing;

class WriteGuard {
public:
    WriteGuard() noexcept {
        while (writing.test_and_set()) std::this_thread::yield();
    }
    ~WriteGuard() { writing.clear(); }

    WriteGuard(const WriteGuard&) = delete;
    WriteGuard& operator=(const WriteGuard&) = delete;
};

Node& chainOf(const lua_State* thread) noexcept {
    return chains[reinterpret_cast<std::uintptr_t>(thread) % chains.size()];
}

Node* search(Node& chain, const lua_State* thread) noexcept {
    Node* node = &chain;
    while (node != nullptr && node->thread != thread) node = node->next;
    return node;
}

Node& vacantNode(Node& chain) {
    if (Node* node = search(chain, nullptr)) return *node;
    auto* node = new Node;
    node->next = chain.next.load();
    chain.next = node;
    return *node;
}

}  // namespace

std::shared_ptr<LiveSession> find(const lua_State* thread) noexcept {
    Node* node = thread != nullptr ? search(chainOf(thread), thread) : nullptr;
    if (node == nullptr) return nullptr;

    ++node->readers;
    auto session = node->thread == thread ? node->session->weak_from_this().lock() : nullptr;
    --node->readers;
    return session;
}

void add(lua_State* thread, LiveSession& session) {
    const WriteGuard guard;
    Node& chain = chainOf(thread);
    if (search(chain, thread) != nullptr) return;

    Node& node = vacantNode(chain);
    session.knownThreads.push_back(thread);
    node.session = &session;
    node.thread = thread;
}

void remove(LiveSession& session) noexcept {
    const WriteGuard guard;
    for (const lua_State* thread : session.knownThreads) {
        Node* node = search(chainOf(thread), thread);
        node->thread = nullptr;
        while (node->readers != 0) std::this_thread::yield();
    }
    session.knownThreads.clear();
}

}  // namespace lua_glue::lifecycle::directory

#include "ErrorReporter.hpp"

#include <LuaSF.hpp>

#include <array>
#include <chrono>
#include <cstdio>

namespace runner {

void report(const char* message) {
    std::fflush(stdout);
    std::fprintf(stderr, "luasf: %s\n", message);
    std::fflush(stderr);
}

ErrorReporter::ErrorReporter(lua_State* state) : state_(state) {
    printing_.emplace(std::chrono::milliseconds(50), [this] { printQueued(); });
}

ErrorReporter::~ErrorReporter() {
    printing_.reset();
    printQueued();
}

void ErrorReporter::printQueued() const {
    std::array<char, 512> message{};
    while (LuaSF_take_deferred_callback_error(state_, message.data(), message.size()) != 0) report(message.data());
}

}  // namespace runner

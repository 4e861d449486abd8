#include "ErrorReporter.hpp"

#include <LuaSF.hpp>

#include <array>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <mutex>

#include "Game.hpp"

namespace lua_sf::runner {
namespace {

struct Log {
    std::mutex mutex;
    std::optional<Game> game;
    std::string writtenTo;
    int limitedErrorsLeft = 100;
};

/// Never destroyed, since an effect may fail while the process exits.
Log& theLog() {
    static auto* const instance = new Log;
    return *instance;
}

void appendToLog(const char* message, Logging logging) {
    Log& log = theLog();
    const std::lock_guard lock(log.mutex);
    if (!log.game || (logging == Logging::Limited && log.limitedErrorsLeft == 0)) return;
    log.limitedErrorsLeft -= logging == Logging::Limited ? 1 : 0;
    log.writtenTo.clear();
    try {
        const Path path = log.game->saveFolder() / "error.log";
        std::array<char, 32> date{};
        const std::time_t now = std::time(nullptr);
        std::strftime(date.data(), date.size(), "%Y-%m-%d %H:%M:%S UTC", std::gmtime(&now));
        std::ofstream file(path, std::ios::app);
        file << date.data() << ", " << log.game->name << ' ' << log.game->version << " on " << systemName << '\n';
        if (file << message << "\n\n" << std::flush) log.writtenTo = toUtf8(path);
    } catch (const std::exception&) {
        // The save folder cannot be created. The error still reaches stderr and the dialog.
    }
}

}  // namespace

void logErrorsOf(const Game& game) { theLog().game = game; }

std::string errorLogPath() {
    const std::lock_guard lock(theLog().mutex);
    return theLog().writtenTo;
}

void report(const char* message, Logging logging) {
    std::fflush(stdout);
    std::fprintf(stderr, "luasf: %s\n", message);
    std::fflush(stderr);
    appendToLog(message, logging);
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

}  // namespace lua_sf::runner

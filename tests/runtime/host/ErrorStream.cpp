// A failed call gets what SFML wrote to sf::err, and takes nothing from a host that has redirected the stream.

#include <LuaSF.hpp>

#include <SFML/System/Err.hpp>

#include <sstream>
#include <thread>

#include "../lifecycle/Fixtures.hpp"

namespace {

constexpr const char* failedLoad = R"(
    local _, reason = sf.Image.new():loadFromFile("absent.png")
    assert(select(2, reason:gsub("Failed to load image", "")) == 1, reason)
)";

int writeOnAnotherThread(lua_State* /*state*/) {
    std::thread([] { sf::err() << "underrun" << std::flush; }).join();
    return 0;
}

}  // namespace

TEST(aHostMayRedirectTheStreamAtAnyTime) {
    const BareVm vm;
    CHECK_EQ(LuaSF_register(vm.state), 0);
    runLua(vm.state, failedLoad);
    {
        std::stringbuf log;
        std::streambuf* before = sf::err().rdbuf(&log);
        runLua(vm.state, failedLoad);
        CHECK(log.str().find("absent.png") != std::string::npos);
        sf::err().rdbuf(nullptr);
        runLua(vm.state, failedLoad);
        sf::err().rdbuf(before);
    }
    runLua(vm.state, failedLoad);
    LuaSF_shutdown_state(vm.state);
}

TEST(whatAnotherThreadWritesIsNotTheCallsReason) {
    const BareVm vm;
    CHECK_EQ(LuaSF_register(vm.state), 0);
    std::stringbuf log;
    std::streambuf* before = sf::err().rdbuf(&log);
    lua_register(vm.state, "writeOnAnotherThread", writeOnAnotherThread);
    runLua(vm.state, R"(
        local stream = sf.LuaInputStream.new({
            read = function() return "" end,
            seek = function() writeOnAnotherThread() return 0 end,
            tell = function() return 0 end,
            getSize = function() return 0 end,
        })
        local _, reason = sf.Image.new():loadFromStream(stream)
        assert(reason:find("Failed") and not reason:find("underrun"), reason)
    )");
    sf::err().rdbuf(before);
    CHECK(log.str().find("underrun") != std::string::npos);
    LuaSF_shutdown_state(vm.state);
}

TEST(twoThreadsMayWriteAtOnce) {
    const BareVm vm;
    CHECK_EQ(LuaSF_register(vm.state), 0);
    std::stringbuf log;
    std::streambuf* before = sf::err().rdbuf(&log);
    runLua(vm.state, "sf.LuaSoundStream.new({ onGetData = function() end, onSeek = function() end })");
    log.str("");
    constexpr std::size_t writes = 200'000;
    const auto write = [] {
        for (std::size_t i = 0; i < writes; ++i) sf::err().write("abc", 3).flush();
    };
    std::thread other(write);
    write();
    other.join();
    sf::err().rdbuf(before);
    CHECK_EQ(log.str().size(), writes * 6);
    LuaSF_shutdown_state(vm.state);
}

TEST(theAudioDevicesWarningsDoNotHideTheReason) {
    const BareVm vm;
    CHECK_EQ(LuaSF_register(vm.state), 0);
    lua_register(vm.state, "warnLikeMiniaudio", [](lua_State* /*state*/) {
        sf::err() << "miniaudio " << "WARNING: a message with no line end" << std::flush;
        return 0;
    });
    runLua(vm.state, R"(
        local _, message = pcall(sf.Music.new, "absent.ogg")
        assert(message:find("^sf.Music.new: [^\n]*Failed to open sound file") and not message:find("miniaudio"), message)

        local stream = sf.LuaInputStream.new({
            read = function() return "" end,
            seek = function() warnLikeMiniaudio() return 0 end,
            tell = function() return 0 end,
            getSize = function() return 0 end,
        })
        local _, reason = sf.Music.new():openFromStream(stream)
        assert(reason:find("^Failed to seek") and not reason:find("miniaudio"), reason)
    )");
    LuaSF_shutdown_state(vm.state);
}

int main(int argc, char** argv) { return check::runTests(argc, argv); }

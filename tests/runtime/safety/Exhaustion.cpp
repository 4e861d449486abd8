// Lua runs out of memory at each allocation in turn. Nothing may leak or dangle, and the state must stay usable.

#include <LuaGlue/Lua.hpp>
#include <LuaSF.hpp>

#include <cstdlib>

#include "Check.hpp"

namespace {

/// A state whose allocator refuses everything once `allowance` has run out.
struct Starved {
    static constexpr long unlimited = -1;

    Starved() : state(lua_newstate(allocate, this, 1)) { luaL_openlibs(state); }
    Starved(const Starved&) = delete;
    Starved& operator=(const Starved&) = delete;

    ~Starved() {
        LuaSF_shutdown_state(state);
        lua_close(state);
    }

    static void* allocate(void* self, void* block, std::size_t oldSize, std::size_t size) {
        long& allowance = static_cast<Starved*>(self)->allowance;
        if (size == 0) {
            std::free(block);
            return nullptr;
        }
        if (!block || size > oldSize) {
            if (allowance == 0) return nullptr;
            if (allowance != unlimited) --allowance;
        }
        return std::realloc(block, size);
    }

    void run(const char* script) const {
        if (luaL_dostring(state, script) != LUA_OK) check::that(false, lua_tostring(state, -1), __FILE__, __LINE__);
    }

    long allowance = unlimited;
    lua_State* state;
};

/// Defines `work`, which is starved, and `verify`, which then uses whatever it has left behind.
constexpr const char* script = R"lua(
assert(sf.PlaybackDevice.setDeviceToNull())
local mono = { sf.SoundChannel.Mono }
local function buffer() return sf.SoundBuffer.new({ 1, 2, 3, 4 }, 1, 8000, mono) end
assert(buffer():saveToFile("starved.wav"))
local wav = assert(io.open("starved.wav", "rb")):read("a")
local image = sf.Image.new({ 2, 2 })
local first = sf.Texture.new(image)
local sprite, states, file, sound = sf.Sprite.new(first), sf.RenderStates.new(), sf.InputSoundFile.new(), sf.Sound.new(buffer())
local selector, copies = sf.SocketSelector.new(), { sprite, states }

function work()
    sprite:setTexture(sf.Texture.new(image))
    states.texture = sprite:getTexture()
    copies[1], copies[2] = sf.Sprite.new(sprite), sf.RenderStates.new(states)
    sprite:setTexture(first)
    states.texture = nil
    assert(file:openFromMemory(wav) and file:openFromStream(sf.MemoryInputStream.new(wav)))
    sound:setBuffer(buffer())
    local socket <close> = sf.UdpSocket.new()
    selector:add(socket, function() end)
    selector:remove(socket)
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, 2)
    array[1].position.x = sf.FloatRect.new({ position = { 1, 2 }, size = { 3, 4 } }).size.y
    local packet = sf.Packet.new() << ("x"):rep(100)
    assert(#packet:getData() == 104 and #(packet >> "string") == 100 and #sound:getBuffer():getChannelMap() == 1)
    assert(sf.Event.new(sf.Event_Resized.new()):get().size.x == 0)
    local shape = sf.LuaShape.new({ getPointCount = function() return 3 end, getPoint = function(_, i) return { i, 0 } end })
    shape:update()
    local ok, message = pcall(image.getPixel, image, "no")
    assert(not ok and message:find("accepts"), message)
end

function verify()
    collectgarbage()
    collectgarbage()
    assert(sprite:getTexture():getSize().x == 2 and copies[1]:getTexture():getSize().x == 2)
    assert(not states.texture or states.texture:getSize().x == 2)
    assert(not copies[2].texture or copies[2].texture:getSize().x == 2)
    assert(sound:getBuffer():getSamples()[4] == 4)
    if file:getChannelCount() > 0 then
        file:seek(0)
        assert(file:read(4) == 4)
    end
end
)lua";

}  // namespace

TEST(callsSurviveEachFailedAllocation) {
    Starved lua;
    CHECK_EQ(LuaSF_register(lua.state), 0);
    lua.run(script);
    long failures = 0;
    for (int status = LUA_ERRMEM; status != LUA_OK; ++failures) {
        lua_getglobal(lua.state, "work");
        lua.allowance = failures;
        status = lua_pcall(lua.state, 0, 0, 0);
        lua.allowance = Starved::unlimited;
        lua_settop(lua.state, 0);
        lua.run("verify()");
        CHECK(failures < 5000);
    }
    CHECK(failures > 50);
}

// Registration makes thousands of allocations, mostly alike, so past the first ones it is sampled.
TEST(registrationFailsCleanlyAndCanBeRepeated) {
    long allowance = 0;
    for (int status = 1; status != 0; allowance += 1 + allowance / 8) {
        Starved lua;
        lua.allowance = allowance;
        status = LuaSF_register(lua.state);
        lua.allowance = Starved::unlimited;
        CHECK_EQ(LuaSF_register(lua.state), 0);
        lua.run("assert((sf.Vector2f.new(1, 2) * 2).y == 4 and sf.Color.Red.r == 255 and sf.Clock.new():isRunning())");
    }
    CHECK(allowance > 500);
}

TEST(aStateClosesWithNoMemoryLeft) {
    Starved lua;
    CHECK_EQ(LuaSF_register(lua.state), 0);
    lua.run(script);
    lua.run("work()");
    lua.allowance = 0;
}

int main(int argc, char** argv) { return check::runTests(argc, argv); }

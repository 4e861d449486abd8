-- Runs with few descriptors to spare.
local check = require("check")
local loopback, done = sf.IpAddress.LocalHost, sf.Socket.Status.Done

--- Runs `body` while every descriptor is taken.
local function withNoneLeft(body)
    collectgarbage()
    local files = {}
    local _ <close> = setmetatable({}, {
        __close = function()
            for _, file in ipairs(files) do
                file:close()
            end
        end,
    })
    repeat
        local file = io.open("/dev/null")
        files[#files + 1] = file
    until not file
    body()
end

check.test("the first use of the display raises", function()
    withNoneLeft(function() check.raises("cannot open the X11 display", sf.Mouse.getPosition) end)
end)

check.test("the display is never opened a second time", function()
    sf.Mouse.getPosition()
    withNoneLeft(function()
        check.equal(sf.Keyboard.isKeyPressed(sf.Keyboard.Key.A), false)
        assert(sf.VideoMode.getDesktopMode().size.x > 0)
    end)
end)

check.test("OpenGL is not started without descriptors", function()
    withNoneLeft(function()
        for _, start in ipairs({ sf.Texture.new, sf.Context.new, sf.RenderWindow.new, sf.Shader.isAvailable }) do
            check.raises("too many files", start)
        end
    end)
    local context <close> = sf.Context.new()
    withNoneLeft(function() check.equal(sf.Texture.new({ 1, 1 }):getSize().x, 1) end)
end)

check.test("a selector that would be of no use raises", function()
    withNoneLeft(function() check.raises("too many files", sf.SocketSelector.new) end)
end)

-- With this much alive, the next collection is far away.
local assets = sf.Image.new({ 4096, 4096 })
local ballast = ("x"):rep(64 << 20)

for name, open in pairs({
    sockets = function() return sf.UdpSocket.new():bind(0, loopback) == done end,
    listeners = function() return sf.TcpListener.new():listen(0, loopback) == done end,
    selectors = sf.SocketSelector.new,
    streams = function() return sf.FileInputStream.new():open(arg[1]) end,
    fonts = function() return sf.Font.new(arg[1]) end,
}) do
    check.test("dropped " .. name .. " are collected when descriptors run out", function()
        for count = 1, 300 do
            assert(open(), count)
        end
    end)
end
assert(assets and ballast)

check.finish()

-- Native memory paces the collector, although Lua sees only small handles.
local check = require("check")

local megabytes = 4
local blob = ("x"):rep(megabytes << 20)

local text = sf.Text.new(sf.Font.new(arg[1]), "ABCDEFGHIJKLMNOP", 200)
local texture = sf.Texture.new({ 1, 1 })

-- Each makes an object that holds at least that many megabytes.
local makers = {
    ["a packet that was cleared"] = function()
        local packet = sf.Packet.new()
        packet:append(blob)
        packet:clear()
        return packet
    end,
    ["a vertex array that was cleared"] = function()
        local array = sf.VertexArray.new(sf.PrimitiveType.Points, #blob // 20)
        array:clear()
        return array
    end,
    ["a sprite batch that was cleared"] = function()
        local batch, numbers = sf.SpriteBatch.new(texture), ("\0"):rep(#blob // 10 // 4 * 4)
        batch:addAll(numbers, numbers)
        batch:clear()
        return batch
    end,
    ["a request's body"] = function() return sf.Http.Request.new("/", sf.Http.Request.Method.Post, blob) end,
    ["a request's field"] = function()
        local request = sf.Http.Request.new()
        request:setField("name", blob)
        return request
    end,
    ["a response's message"] = function() return sf.Ftp.Response.new(sf.Ftp.Response.Status.Ok, blob) end,
    ["a font that a text has used"] = function()
        local font = sf.Font.new(arg[1])
        text:setFont(font)
        text:getLocalBounds()
        return font
    end,
    ["a font's glyphs"] = function()
        local font = sf.Font.new(arg[1])
        font:getGlyph(("W"):byte(), 800, false)
        return font
    end,
}

local piece = blob:sub(1, #blob // 16)
makers["a request's many fields"] = function()
    local request = sf.Http.Request.new()
    for index = 1, 16 do
        request:setField("field" .. index, piece)
    end
    return request
end

for _, name in ipairs({ "a request's body", "a font's glyphs" }) do
    local original = makers[name]()
    local class = getmetatable(original) == "sf.Font" and sf.Font or sf.Http.Request
    makers["a copy of " .. name] = function() return class.new(original) end
end

for name, make in pairs(makers) do
    check.test(name, function()
        collectgarbage()
        collectgarbage()
        local most = check.mostAlive(30, make)
        assert(most * megabytes <= 64, most .. " were alive at once")
    end)
end

check.finish()

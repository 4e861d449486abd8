-- The identity of objects and references, what they cost, and what garbage must not change.
local check = require("check")
local fontPath = arg[1]
assert(sf.PlaybackDevice.setDeviceToNull())

local function close(object)
    local _ <close> = object
end

local function withoutCollector(action)
    collectgarbage("stop")
    local _ <close> = setmetatable({}, { __close = function() collectgarbage("restart") end })
    action()
end

local function vertices(count)
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, count)
    for i = 0, count - 1 do array[i].position = { i, i } end
    return array
end

check.test("a getter gives back the userdata that the script made", function()
    local texture, font = sf.Texture.new({ 1, 1 }), sf.Font.new(fontPath)
    local sprite = sf.Sprite.new(texture)
    check.equal(({ [texture] = "found" })[sprite:getTexture()], "found")
    assert(rawequal(sf.Sprite.new(sprite):getTexture(), texture) and rawequal(sf.Text.new(font):getFont(), font))
    local seen
    sf.RenderTexture.new({ 1, 1 }):draw(sf.LuaDrawable.new(function(_, states) seen = states.texture end), texture)
    assert(rawequal(seen, texture))
    local context <close> = sf.Context.new()
    assert(rawequal(sf.Context.getActiveContext(), context))
end)

check.test("getting a reference that the script holds gives the same one, and allocates nothing", function()
    local canvas, font, array = sf.RenderTexture.new({ 1, 1 }), sf.Font.new(fontPath), vertices(2)
    local shown, page = sf.Sprite.new(canvas:getTexture()), sf.Sprite.new(font:getTexture(12))
    local texture, states, glyph = sf.Texture.new({ 1, 1 }), sf.RenderStates.new(), sf.Glyph.new()
    local sprite = sf.Sprite.new(texture)
    assert(rawequal(shown:getTexture(), canvas:getTexture()) and rawequal(page:getTexture(), font:getTexture(12)))
    for name, get in pairs({
        resource = function() return sprite:getTexture() end,
        part = function() return canvas:getTexture() end,
        page = function() return font:getTexture(12) end,
        element = function() return array[1] end,
        memberOfElement = function() return array[1].position end,
        member = function() return states.transform end,
        memberOfMember = function() return glyph.bounds.position end,
    }) do
        local held = get()
        collectgarbage()
        withoutCollector(function()
            assert(rawequal(get(), held), name)
            local before = collectgarbage("count")
            for _ = 1, 100 do get() end
            assert(collectgarbage("count") == before, name)
        end)
    end
end)

check.test("a closed reference is replaced, and the last one to close releases the owner", function()
    local canvas = sf.RenderTexture.new({ 2, 3 })
    local first = canvas:getTexture()
    close(first)
    check.raises("is closed", first.getSize, first)
    local second = canvas:getTexture()
    close(canvas)
    collectgarbage()
    check.equal(second:getSize().y, 3)
end)

check.test("a reference that a finalizer revives raises", function()
    local revived
    setmetatable({ vertices(1)[0] }, { __gc = function(box) revived = box[1] end })
    collectgarbage()
    collectgarbage()
    check.raises("is closed", function() return revived.position end)
    close(revived)
end)

do
    local large, point = sf.VertexArray.new(sf.PrimitiveType.Points, 60000), sf.Vector2f.new(1, 2)
    local canvas, nothing = sf.RenderTexture.new({ 1, 1 }), sf.LuaDrawable.new(function() end)
    for name, action in pairs({
        ["writing vertices"] = function(i) large[i % 60000].position = point end,
        ["members of new values"] = function() return sf.Glyph.new().bounds.position end,
        ["members of new objects"] = function() return sf.RenderStates.new().transform end,
        ["small resources"] = function() return sf.Packet.new() end,
        ["lending a target"] = function() canvas:draw(nothing) end,
    }) do
        check.test("the heap levels off: " .. name, function()
            collectgarbage()
            collectgarbage()
            local start, peak = collectgarbage("count"), 0
            for i = 1, 40000 do
                action(i)
                peak = math.max(peak, collectgarbage("count"))
            end
            -- Lua lets any garbage reach 2.5 times the live heap. Finalizers that outrun it pass 9 times in this loop.
            assert(peak < 5 * start, ("from %d to %d KiB"):format(start // 1, peak // 1))
        end)
    end
end

check.test("a swap through references raises, and one through a copy works", function()
    local v, a, b, glyph = vertices(3), sf.Vertex.new(), sf.Vertex.new(), sf.Glyph.new()
    local first, second = sf.RenderStates.new(), sf.RenderStates.new()
    for _, swap in ipairs({
        function() v[0], v[1] = v[1], v[0] end,
        function() v[0], v[1], v[2] = v[1], v[2], v[0] end,
        function() v[0].position, v[1].position = v[1].position, v[0].position end,
        function() a.position, b.position = b.position, a.position end,
        function() glyph.bounds.position, glyph.bounds.size = glyph.bounds.size, glyph.bounds.position end,
        function() first.transform, second.transform = second.transform, first.transform end,
        function() v[0], v[1] = v[1], a end,
        function() v[0], v[1] = v[1], { position = { 1, 2 } } end,
        function() v[0].position, v[1] = v[1].position, a end,
        function() v[0].position, v[1].position = v[1].position, sf.Vector2f.new() end,
        function() a.position, b.position = b.position, sf.Vector2f.new() end,
        function() a.position, b.position = b.position, { 1, 2 } end,
        function() a.position, glyph.bounds = glyph.bounds.size, sf.FloatRect.new() end,
        function() a.position, glyph.bounds.size = glyph.bounds.size, sf.Vector2f.new() end,
        function() first.transform, second.transform = second.transform, sf.Transform.new() end,
        function() v[0], v[1] = { position = v[1].position }, a end,
        function()
            local kept = v[0]
            v[0] = v[1]
            v[0].color = sf.Color.Red
            v[1] = kept
        end,
        function()
            local kept = v[0]
            v[0] = v[1]
            v:append(kept)
        end,
        function()
            local kept = v[0]
            v[0] = v[1]
            v[1].position = kept.position
        end,
        function()
            local kept = a.position
            a.position = b.position
            sf.CircleShape.new():setPosition(kept)
        end,
        function()
            local kept = v[0]
            v[0] = v[1]
            v[1] = kept
        end,
    }) do
        check.raises("copy it first", swap)
    end
    v = vertices(2)
    v[0], v[1] = sf.Vertex.new(v[1]), sf.Vertex.new(v[0])
    check.equal({ v[0].position.x, v[1].position.x }, { 1.0, 0.0 })
end)

check.test("a removed element cannot be passed for the one that took its index", function()
    local v = vertices(4)
    local first, second, third, position = v[0], v[1], v[2], v[3].position
    v:resize(3)
    v:resize(2)
    v:resize(6)
    v:resize(5)
    check.raises("copy it first", v.append, v, third)
    check.raises("copy it first", function() v[0].position = position end)
    assert(rawequal(v[1], second) and not rawequal(v[2], third))
    v[2] = second
    v[3] = v[2]
    check.equal({ v[3].position.x, third.position.x }, { 1.0, 1.0 })

    local kept = second:copy()
    v:clear()
    v:append(kept)
    v:append(v[0])
    check.raises("copy it first", v.append, v, first)
    check.equal({ #v, v[1].position.x }, { 2, 1.0 })
end)

check.test("other assignments between references work", function()
    local v, a, b = vertices(3), sf.Vertex.new(), sf.Vertex.new()
    for i = 0, 1 do v[i] = v[i + 1] end
    local first = v[0]
    v[0], v[2] = first, first
    v[1] = first
    a.position = v[2].position
    local position = a.position
    a.position = v[1].position
    b.position = a.position
    check.equal({ v[1].position.x, b.position.x, position.x }, { 1.0, 1.0, 1.0 })

    local glyph = sf.Glyph.new()
    local bounds = glyph.bounds
    glyph.bounds = sf.FloatRect.new({ 1, 2 }, { 3, 4 })
    a.position = glyph.bounds.size
    bounds.size.y = 5
    check.equal({ a.position.x, bounds.size.x, glyph.bounds.size.y }, { 3.0, 3.0, 5.0 })

    local left, right = sf.RenderStates.new(sf.Texture.new({ 1, 1 })), sf.RenderStates.new(sf.Texture.new({ 2, 2 }))
    left.texture, right.texture = right.texture, left.texture
    check.equal({ left.texture:getSize().x, right.texture:getSize().x }, { 2, 1 })
end)

check.test("a dropped sprite does not hold off a font's next file", function()
    withoutCollector(function()
        local font = sf.Font.new(fontPath)
        sf.Sprite.new(font:getTexture(12))
        assert(font:openFromFile(fontPath))
    end)
end)

check.test("a dropped music does not hold on to its stream", function()
    assert(sf.SoundBuffer.new(("\0\0"):rep(800), 1, 8000, { sf.SoundChannel.Mono }):saveToFile("references.wav"))
    local stream = sf.MemoryInputStream.new(check.readFile("references.wav"))
    assert(os.remove("references.wav"))
    withoutCollector(function()
        sf.Music.new(stream)
        check.equal(stream:seek(0), 0)
    end)
end)

check.finish()

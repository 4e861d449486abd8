-- Calls that LuaGlue speeds up with what it remembers from earlier ones. Each must act as it did the first time.
local check = require("check")

local function close(object)
    local _ <close> = object
end

local function collect()
    for _ = 1, 3 do collectgarbage() end
end

check.test("the overload follows the types of each call's arguments", function()
    local payloads = {
        KeyPressed = sf.Event_KeyPressed.new(),
        KeyReleased = sf.Event_KeyReleased.new(),
        Resized = sf.Event_Resized.new(),
        SensorChanged = sf.Event_SensorChanged.new(),
    }
    for _ = 1, 3 do
        for name, payload in pairs(payloads) do
            local event = sf.Event.new(payload)
            for other in pairs(payloads) do check.equal(event["is" .. other](event), other == name) end
            -- The same class as an alias, and no longer as a bare value.
            local copy = sf.Event.new(event["getIf" .. name](event))
            check.equal(copy["is" .. name](copy), true)
        end
        check.raises("sf.Event.new", sf.Event.new, sf.Vector2f.new())
    end
end)

check.test("a converted argument follows its value and its class", function()
    local canvas, shape, seen = sf.RenderTexture.new({ 4, 1 }), sf.RectangleShape.new({ 1, 1 }), {}
    for x = 0, 3, 3 do
        canvas:draw(shape, sf.Transform.new():translate({ x, 0 }))
        canvas:draw(shape, sf.BlendAdd)
        check.raises("sf.RenderStates", canvas.draw, canvas, shape, sf.Color.Red)
    end
    canvas:clear()
    canvas:draw(shape, sf.Transform.new():translate({ 2, 0 }))
    canvas:display()
    local image = canvas:getTexture():copyToImage()
    for x = 0, 3 do seen[x + 1] = image:getPixel({ x, 0 }).r end
    check.equal(seen, { 0, 0, 255, 0 })

    for _ = 1, 2 do
        shape:setPosition({ x = 1, y = 2 })
        check.raises("no field 'z'", shape.setPosition, shape, { x = 5, y = 6, z = 7 })
        check.raises("field 'y'", shape.setPosition, shape, { x = 5, y = "6" })
        check.equal({ shape:getPosition().x, shape:getPosition().y }, { 1.0, 2.0 })
    end
end)

check.test("a setter keeps the latest argument, and lets go of the one before", function()
    local sprite = sf.Sprite.new(sf.Texture.new({ 1, 1 }))
    local alive = setmetatable({}, { __mode = "v" })
    for width = 2, 5 do
        alive[width] = (function()
            local texture = sf.Texture.new({ width, 1 })
            sprite:setTexture(texture)
            return texture
        end)()
        collect()
        assert(rawequal(sprite:getTexture(), alive[width]))
        check.equal(alive[width - 1], nil)
    end
    close(alive[5])
    check.equal(sprite:getTexture():getSize().x, 5)
    check.raises("is closed", sprite.setTexture, sprite, alive[5])
end)

check.test("what a setter has kept is busy with its holder", function()
    local canvas, first, second = sf.RenderTexture.new({ 1, 1 }), sf.Texture.new({ 1, 1 }), sf.Texture.new({ 1, 1 })
    local shape
    local isDrawing, visits = false, 0
    shape = sf.LuaShape.new({
        getPointCount = function()
            if not isDrawing then return 0 end
            visits = visits + 1
            check.raises("in use", second.setSmooth, second, true)
            first:setSmooth(true)
            return 0
        end,
        getPoint = function() return { 0, 0 } end,
    })
    local sprite = sf.Sprite.new(first)
    for _ = 1, 2 do
        for _, holder in ipairs({ sprite, shape }) do
            holder:setTexture(first)
            holder:setTexture(second)
        end
        second:setSmooth(false)
        isDrawing = true
        shape:getPointCount()
        isDrawing = false
    end
    check.equal(visits, 2)
    canvas:draw(sprite)
end)

check.test("each of many objects keeps its identity while others come and go", function()
    local sprites, textures = {}, {}
    for index = 1, 700 do
        textures[index] = sf.Texture.new()
        sprites[index] = sf.Sprite.new(textures[index])
        sf.Transformable.new()
        if index % 100 == 0 then collect() end
    end
    for index, sprite in ipairs(sprites) do assert(rawequal(sprite:getTexture(), textures[index])) end
end)

check.test("the fields of an element are checked at each access", function()
    local array, point = sf.VertexArray.new(sf.PrimitiveType.Points, 2), sf.Vector2f.new(1, 2)
    for _ = 1, 2 do
        array:resize(2)
        local vertex = array[1]
        vertex.position = point
        local position, color = vertex.position, vertex.color
        position.x, color.g = 7, 9
        check.equal({ array[1].position.x, array[1].position.y, array[1].color.g }, { 7.0, 2.0, 9 })
        check.raises("out of range", function() color.g = 256 end)
        check.raises("expected number", function() position.x = "1" end)
        vertex.position = point
        check.raises("overwritten", function() array[0].position = position end)
        assert(position == point and point == position and position ~= sf.Vector2f.new(7, 2))
        array:resize(1)
        check.raises("no longer exists", function() return vertex.position end)
        check.raises("no longer exists", function() position.x = 1 end)
        check.raises("no longer exists", function() vertex.position = point end)
        vertex, position, color = nil, nil, nil
        collect()
    end
    local vertex = array[0]
    close(vertex)
    check.raises("is closed", function() vertex.position = point end)
end)

check.finish()

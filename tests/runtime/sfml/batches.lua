-- sf.SpriteBatch against the same sprites drawn one by one, the bulk setters of vertex buffers, and angles as numbers.
local check = require("check")
local equal, raises = check.equal, check.raises

local side = 96

-- Every texel differs from its neighbours, and some are translucent, so that place, order and blending all show.
local function makeTexture(isSmooth)
    local image = sf.Image.new({ 16, 16 })
    for y = 0, 15 do
        for x = 0, 15 do
            image:setPixel({ x, y }, { x * 17, y * 17, (x * y * 37 + 90) % 256, (x + y) % 3 == 0 and 128 or 255 })
        end
    end
    local texture = sf.Texture.new(image)
    texture:setSmooth(isSmooth)
    return texture
end
local texture = makeTexture(false)

local function pixelsOf(drawables, states)
    return check.render(side, side, function(canvas)
        for _, drawable in ipairs(drawables) do
            canvas:draw(drawable, states or sf.RenderStates.Default)
        end
    end):getPixelsPtrAsString()
end
local blank = pixelsOf({})

-- Where the processor fuses products with sums, as on ARM64, the compilers of SFML and of LuaSF may fuse different
-- ones. The last bit of a coordinate can then differ, and with it a rare pixel. Elsewhere no pixel may.
local inexact = 1 + 2 ^ -12
local isFused = sf.Vector2f.new(inexact, inexact):dot({ inexact, -inexact }) ~= 0
local levelsAllowed, pixelsAllowed = isFused and 2 or 0, isFused and 16 or 0

local function samePixels(actual, expected)
    assert(expected ~= blank, "nothing was drawn")
    local differing = 0
    for start = 1, actual == expected and 0 or #expected, 4 do
        local furthest = 0
        for index = start, start + 3 do
            furthest = math.max(furthest, math.abs(actual:byte(index) - expected:byte(index)))
        end
        differing = differing + (furthest > levelsAllowed and 1 or 0)
    end
    assert(differing <= pixelsAllowed, differing .. " pixels differ")
end

local function between(low, high) return low + math.random() * (high - low) end

local function randomPlacements(count)
    math.randomseed(count)
    local list = {}
    for index = 1, count do
        list[index] = {
            x = between(0, side),
            y = index % 5 == 0 and math.random(side) or between(0, side),
            degrees = index % 4 == 0 and 0 or between(-800, 800),
            scaleX = between(-1.5, 1.5),
            scaleY = between(-1.5, 1.5),
        }
    end
    return list
end

local function spriteAt(placement, source)
    local sprite = sf.Sprite.new(source or texture)
    sprite:setPosition(placement.x, placement.y)
    sprite:setRotation(sf.degrees(placement.degrees or 0))
    sprite:setScale(placement.scaleX or 1, placement.scaleY or 1)
    return sprite
end

local function map(list, convert)
    local results = {}
    for index, item in ipairs(list) do
        results[index] = convert(item)
    end
    return results
end

local function column(list, name)
    return map(list, function(item) return item[name] end)
end

--- A batch and its sprites, each with a rectangle, an origin and a colour of its own.
local function randomScene(count, source)
    local batch, sprites = sf.SpriteBatch.new(source), {}
    for index, at in ipairs(randomPlacements(count)) do
        local sprite = spriteAt(at, source)
        sprite:setTextureRect(math.random(0, 15), math.random(0, 15), math.random(-12, 12), math.random(-12, 12))
        sprite:setOrigin(between(-4, 12), between(-4, 12))
        sprite:setColor(math.random(0, 255), math.random(0, 255), math.random(0, 255), math.random(64, 255))
        batch:setTextureRect(sprite:getTextureRect())
        batch:setSpriteOrigin(sprite:getOriginXY())
        batch:setColor(sprite:getColorRGBA())
        equal(batch:add(at.x, at.y, at.degrees, at.scaleX, at.scaleY), index - 1)
        sprites[index] = sprite
    end
    return batch, sprites
end

local function bytesAllocatedBy(action)
    action()
    collectgarbage("stop")
    local before = collectgarbage("count")
    action()
    local bytes = (collectgarbage("count") - before) * 1024
    collectgarbage("restart")
    return math.tointeger(bytes)
end

check.test("a batch draws the pixels of its sprites drawn one by one", function()
    for _, isSmooth in ipairs({ false, true }) do
        local batch, sprites = randomScene(150, makeTexture(isSmooth))
        equal(#batch, 150)
        samePixels(pixelsOf({ batch }), pixelsOf(sprites))
    end
end)

check.test("so does a batch that is transformed, and drawn with a transform and a blend mode", function()
    local batch, sprites = randomScene(100, texture)
    batch:setOrigin(40, 50)
    batch:setPosition(45.3, 47.1)
    batch:setRotationDegrees(33)
    batch:setScale(1.1, -0.9)
    local states = sf.RenderStates.new(sf.BlendAdd)
    states.transform = sf.Transform.new():translate({ 3.7, -2 }):rotateDegrees(-4)
    local actual = pixelsOf({ batch }, states)
    states.transform = states.transform * batch:getTransform()
    samePixels(actual, pixelsOf(sprites, states))
end)

check.test("a batch that takes several draw calls loses no sprite", function()
    local batch, sprites = sf.SpriteBatch.new(texture), {}
    for index = 0, 4999 do
        local sprite = spriteAt({ x = index % side, y = index // side })
        sprite:setTextureRect(1 + index % 15, 1 + index % 13, 1, 1)
        batch:add(sprite)
        sprites[index + 1] = sprite
    end
    samePixels(pixelsOf({ batch }), pixelsOf(sprites))
end)

check.test("a sprite is added as it is at that time, and is not kept", function()
    local _, sprites = randomScene(60, texture)
    local batch, expected = sf.SpriteBatch.new(texture), pixelsOf(sprites)
    batch:setColor(sf.Color.Red)
    for _, sprite in ipairs(sprites) do
        batch:add(sprite)
        sprite:move(5, 5)
    end
    samePixels(pixelsOf({ batch }), expected)
    local weak = setmetatable(sprites, { __mode = "v" })
    collectgarbage()
    equal(next(weak), nil)
    raises("another texture", batch.add, batch, sf.Sprite.new(makeTexture(false)))
    equal(#batch, 60)
end)

check.test("every form of add and addAll gives the same picture", function()
    local function packed(numbers) return string.pack(("f"):rep(#numbers), table.unpack(numbers)) end
    for _, names in ipairs({ { "x", "y" }, { "x", "y", "degrees" }, { "x", "y", "degrees", "scaleX", "scaleY" } }) do
        local list = map(randomPlacements(40), function(full)
            local item = { name = "bunny", speed = {} }
            for _, name in ipairs(names) do item[name] = full[name] end
            return item
        end)
        local columns = map(names, function(name) return column(list, name) end)
        local scattered = {}
        for index = #list, 1, -1 do scattered[index] = list[index] end
        local forms = {
            function(batch)
                for _, item in ipairs(list) do
                    batch:add(table.unpack(map(names, function(name) return item[name] end)))
                end
            end,
            function(batch) batch:addAll(list) end,
            function(batch) batch:addAll(scattered) end,
            function(batch) batch:addAll(map(list, function(item) return setmetatable({}, { __index = item }) end)) end,
            function(batch) batch:addAll(table.unpack(columns)) end,
            function(batch) batch:addAll(table.unpack(map(columns, packed))) end,
        }
        local expected = pixelsOf(map(list, spriteAt))
        for _, fill in ipairs(forms) do
            local batch = sf.SpriteBatch.new(texture)
            fill(batch)
            equal(#batch, 40)
            samePixels(pixelsOf({ batch }), expected)
        end
    end
end)

check.test("addAll appends, with the batch's settings, and takes a field set to nil for a missing one", function()
    local batch, sprite = sf.SpriteBatch.new(texture), spriteAt({ x = 50, y = 40 })
    batch:add(1, 2)
    sprite:setOrigin(3, 4)
    sprite:setTextureRect(2, 2, 9, 7)
    sprite:setColor(sf.Color.Yellow)
    batch:setSpriteOrigin({ 3, 4 })
    batch:setTextureRect(2, 2, 9, 7)
    batch:setColor(sf.Color.Yellow)
    local item = { x = 50, y = 40, degrees = 30 }
    item.degrees = nil
    batch:addAll({ item })
    batch:addAll({})
    batch:addAll({}, {})
    samePixels(pixelsOf({ batch }), pixelsOf({ spriteAt({ x = 1, y = 2 }), sprite }))
    equal(batch:getOrigin(), sf.Vector2f.new())
end)

check.test("bad input is named, and adds nothing", function()
    local batch, good = sf.SpriteBatch.new(texture), { x = 1, y = 2 }
    raises("element 2: field 'y': expected number, got nil", batch.addAll, batch, { good, { x = 1 } })
    raises("field 'degrees': expected number, got sf.Angle", batch.addAll, batch, { { x = 1, y = 2, degrees = sf.degrees(1) } })
    raises("element 1: field 'x': expected number, got string", batch.addAll, batch, { { x = "1", y = 2 } })
    local _, message = pcall(function() batch:addAll({ { 1, 2 } }) end)
    assert(message:find("batches.lua:%d+: .*addAll.*element 1: field 'x'"), message)
    raises("element 2: expected table", batch.addAll, batch, { good, 5 })
    raises("keys other than", batch.addAll, batch, good)
    raises("element 2: requires a finite angle", batch.addAll, batch, { good, { x = 1, y = 2, degrees = 0 / 0 } })
    raises("differ in length: 2 and 1", batch.addAll, batch, { 1, 2 }, { 1 })
    raises("differ in length: 1 and 0", batch.addAll, batch, { 1 }, { 1 }, { 1 }, { 1 }, {})
    raises("element 2: expected number", batch.addAll, batch, { 1, true }, { 1, 2 })
    raises("keys other than", batch.addAll, batch, { 1, 2, n = 2 }, { 1, 2 })
    raises("a finite angle", batch.add, batch, 1, 2, math.huge)
    raises("index 0 is out of range", batch.set, batch, 0, 1, 2)
    equal(#batch, 0)
end)

check.test("a metamethod that fails, or changes the list or the batch, does no harm", function()
    local batch = sf.SpriteBatch.new(texture)
    local function listThatRuns(action)
        local list = randomPlacements(100)
        list[1] = setmetatable({}, { __index = function() action(list) return 1 end })
        return list
    end
    raises("oops", batch.addAll, batch, listThatRuns(function() error("oops") end))
    raises("in use", batch.addAll, batch, listThatRuns(function() batch:add(1, 2) end))
    raises("element 2: expected table, got nil", batch.addAll, batch, listThatRuns(function(list)
        for index = 2, 100 do list[index] = nil end
        list[{}] = "a new key makes Lua shrink the array"
        collectgarbage()
    end))
    equal(#batch, 0)
end)

check.test("set changes one sprite in place, and clear removes all", function()
    local batch, sprites = sf.SpriteBatch.new(texture), {}
    for index = 0, 4 do
        batch:add(index * 10, 0)
        sprites[index + 1] = spriteAt({ x = index * 10, y = 0 })
    end
    sprites[1] = spriteAt({ x = 5, y = 9, degrees = 20, scaleX = 2, scaleY = 3 })
    batch:set(0, 5, 9, 20, 2, 3)
    sprites[2] = spriteAt({ x = 60, y = 60, degrees = 45 })
    batch:set(1, sprites[2])
    sprites[5]:setTextureRect(8, 8, 8, 8)
    batch:setTextureRect(8, 8, 8, 8)
    batch:set(4, 40, 0)
    samePixels(pixelsOf({ batch }), pixelsOf(sprites))
    raises("index 5 is out of range", batch.set, batch, 5, sprites[1])

    local copy = sf.SpriteBatch.new(batch)
    batch:clear()
    equal({ #batch, pixelsOf({ batch }) == blank }, { 0, true })
    samePixels(pixelsOf({ copy }), pixelsOf(sprites))
end)

check.test("a batch and its copy keep their texture", function()
    local copy
    do
        local own <close> = makeTexture(false)
        local batch <close> = sf.SpriteBatch.new(own)
        batch:add(7, 8)
        copy = sf.SpriteBatch.new(batch)
    end
    collectgarbage()
    samePixels(pixelsOf({ copy }), pixelsOf({ spriteAt({ x = 7, y = 8 }) }))
    equal(copy:getTexture():getSize(), sf.Vector2u.new(16, 16))
end)

check.test("adding sprites and turning by degrees allocate nothing", function()
    local batch, sprite, view, transform = sf.SpriteBatch.new(texture), sf.Sprite.new(texture), sf.View.new(), sf.Transform.new()
    equal(bytesAllocatedBy(function()
        batch:clear()
        for index = 1, 1000 do
            batch:setColor(255, 255, 255, index % 256)
            batch:set(batch:add(index, 2.5, 30), 1, 2, 3, 4, 5)
            batch:add(sprite)
            sprite:setRotationDegrees(sprite:getRotationDegrees() + 1)
            sprite:rotateDegrees(1)
            view:setRotationDegrees(view:getRotationDegrees() + 1)
            view:rotateDegrees(1)
            transform:rotateDegrees(1)
        end
    end), 0)
end)

check.test("degrees as numbers do what angles do", function()
    for _, make in ipairs({ sf.CircleShape.new, sf.View.new }) do
        local byNumber, byAngle = make(), make()
        byNumber:setRotationDegrees(-30)
        byNumber:rotateDegrees(400.5)
        byAngle:setRotation(sf.degrees(-30))
        byAngle:rotate(sf.degrees(400.5))
        equal(byNumber:getRotation(), byAngle:getRotation())
        check.near(byNumber:getRotationDegrees(), 10.5, 1e-3)
        raises("a finite angle", byNumber.setRotationDegrees, byNumber, 0 / 0)
        raises("a finite angle", byNumber.rotateDegrees, byNumber, math.huge)
    end
    equal(sf.Transform.new():rotateDegrees(25), sf.Transform.new():rotate(sf.degrees(25)))
end)

local corners = { 0, 0, 90, 5, 10, 80, 95, 95, 50, 90, 90, 40 }
local textured = sf.RenderStates.new(texture)

--- An array of two triangles, and a buffer that `update` has given the same vertices.
local function makeTriangles()
    local array, buffer = sf.VertexArray.new(sf.PrimitiveType.Triangles, 6), sf.VertexBuffer.new(sf.PrimitiveType.Triangles)
    array:setPositions(corners)
    array:setTexCoords({ 0, 0, 16, 0, 0, 16, 16, 16, 0, 16, 16, 0 })
    array:setColors(("\255\128\0\255\0\255\255\255"):rep(3))
    local vertices = {}
    for index = 0, 5 do vertices[index + 1] = array[index]:copy() end
    assert(buffer:create(6) and buffer:update(vertices))
    return array, buffer
end

check.test("a vertex buffer's bulk setters change one part, and leave the others", function()
    local array, buffer = makeTriangles()
    for _, change in ipairs({
        function(vertices) vertices:setPositions({ 20, 30, 70, 10 }) end,
        function(vertices) vertices:setTexCoords(string.pack("ffff", 3, 3, 9, 1), 4) end,
        function(vertices) vertices:setColors({ 0, 0, 255, 255 }, 2) end,
        function(vertices) vertices:setColors({}, 6) end,
    }) do
        change(array)
        change(buffer)
        samePixels(pixelsOf({ buffer }, textured), pixelsOf({ array }, textured))
    end
    raises("do not fit", buffer.setPositions, buffer, { 1, 2, 3, 4 }, 5)
    raises("each vertex takes 4", buffer.setColors, buffer, { 1, 2, 3 })
    raises("do not fit", buffer.setPositions, sf.VertexBuffer.new(), { 1, 2 })
end)

check.test("they follow a buffer's vertices through update, copy, swap and create", function()
    local function other()
        local buffer = sf.VertexBuffer.new(sf.PrimitiveType.Triangles)
        assert(buffer:create(6))
        return buffer
    end
    for _, derive in ipairs({
        function(buffer) return sf.VertexBuffer.new(buffer) end,
        function(buffer) local to = other() assert(to:update(buffer)) return to end,
        function(buffer) local to = other() to:swap(buffer) return to end,
        function(buffer) local to = other() sf.swap(buffer, to) return to end,
        function(buffer, array)
            array[4].color = sf.Color.Red
            assert(buffer:update({ array[4]:copy() }, 4))
            return buffer
        end,
        function(buffer, array)
            assert(buffer:create(6))
            array:clear()
            array:resize(6)
            array:setPositions(corners)
            return buffer
        end,
    }) do
        local array, buffer = makeTriangles()
        buffer = derive(buffer, array)
        buffer:setPositions(corners)
        samePixels(pixelsOf({ buffer }, textured), pixelsOf({ array }, textured))
    end
end)

check.test("every vertex of a new buffer is white, however long the buffer is", function()
    local buffer, array = sf.VertexBuffer.new(sf.PrimitiveType.Triangles), sf.VertexArray.new(sf.PrimitiveType.Triangles, 6)
    assert(buffer:create(9000))
    buffer:setPositions(corners, 8994)
    array:setPositions(corners)
    samePixels(pixelsOf({ buffer }), pixelsOf({ array }))
end)

check.finish()

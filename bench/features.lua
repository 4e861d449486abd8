-- One case for each feature, at sizes that nothing was tuned to. It runs unchanged on LuaSF and on sol2, and needs a
-- display.
--
-- `prepare(size)` builds the inputs and returns a loop, which repeats the operation and gives a checksum. A case with
-- several sizes shows whether time grows faster than the input.

---@alias FeatureLoop fun(times: integer): number

---@class FeatureCase
---@field name string
---@field size integer How many items one operation handles.
---@field prepare fun(size: integer): FeatureLoop

---@type FeatureCase[]
local cases = {}

---@param name string
---@param sizes integer[]
---@param prepare fun(size: integer): FeatureLoop
local function case(name, sizes, prepare)
    for _, size in ipairs(sizes) do
        cases[#cases + 1] = { name = name, size = size, prepare = prepare }
    end
end

---@generic T
---@param count integer
---@param make fun(index: integer): T
---@return T[]
local function list(count, make)
    local items = {}
    for index = 1, count do
        items[index] = make(index)
    end
    return items
end

---@param pixels integer
---@return sf.Vector2u
local function frameOf(pixels)
    local height = math.floor(math.sqrt(pixels * 9 / 16) + 0.5)
    return sf.Vector2u.new(pixels // height, height)
end

local pixelCounts = { 64 * 36, 1920 * 1080 }
local vertexCounts = { 100, 100000 }

-- The first case is the unit in which the kinds of call are measured.
case("a plain method call", { 1 }, function()
    local shape = sf.CircleShape.new(8)
    return function(times)
        local sum = 0
        for _ = 1, times do
            sum = sum + shape:getRadius()
        end
        return sum
    end
end)

case("a table for a vector", { 1 }, function()
    local shape, position = sf.CircleShape.new(1), { x = 1, y = 2 }
    return function(times)
        for _ = 1, times do
            shape:setPosition(position)
        end
        return shape:getPosition().y
    end
end)

case("a setter that keeps its argument", { 1 }, function()
    local textures = list(2, function(index) return sf.Texture.new(sf.Vector2u.new(index, 1)) end)
    local sprite = sf.Sprite.new(textures[1])
    return function(times)
        local this, other = textures[1], textures[2]
        for _ = 1, times do
            this, other = other, this
            sprite:setTexture(this)
        end
        return sprite:getTexture():getSize().x
    end
end)

case("a getter of a resource", { 1 }, function()
    local texture = sf.Texture.new(sf.Vector2u.new(3, 1))
    local sprite = sf.Sprite.new(texture)
    return function(times)
        local got = texture
        for _ = 1, times do
            got = sprite:getTexture()
        end
        return got:getSize().x
    end
end)

case("`array[i].position = p`, vertices", vertexCounts, function(size)
    local array, position = sf.VertexArray.new(sf.PrimitiveType.Points, size), sf.Vector2f.new(1, 2)
    return function(times)
        for _ = 1, times do
            for index = 0, size - 1 do
                array[index].position = position
            end
        end
        return array[size - 1].position.y
    end
end)

-- An empty array reaches no OpenGL call.
case("`draw(x, transform)`", { 1 }, function()
    local target, nothing = sf.RenderTexture.new(sf.Vector2u.new(8, 8)), sf.VertexArray.new()
    local transform = sf.Transform.new()
    return function(times)
        for _ = 1, times do
            target:draw(nothing, transform)
        end
        return times
    end
end)

case("an event's test and payload", { 1 }, function()
    local event = sf.Event.new(sf.Event_KeyPressed.new())
    return function(times)
        local sum = 0
        for _ = 1, times do
            if not event:isClosed() then sum = sum + 1 + event:getIfKeyPressed().code end
        end
        return sum
    end
end)

case("a drawable's callback", { 1 }, function()
    local target, calls = sf.RenderTexture.new(sf.Vector2u.new(8, 8)), 0
    local drawable = sf.LuaDrawable.new(function(lent, states)
        if lent and states then calls = calls + 1 end
    end)
    return function(times)
        calls = 0
        for _ = 1, times do
            target:draw(drawable)
        end
        return calls
    end
end)

case("`draw(x)`", { 1 }, function()
    local target, nothing = sf.RenderTexture.new(sf.Vector2u.new(8, 8)), sf.VertexArray.new()
    return function(times)
        for _ = 1, times do
            target:draw(nothing)
        end
        return times
    end
end)

case("numbers for a vector", { 1 }, function()
    local shape = sf.CircleShape.new(1)
    return function(times)
        for _ = 1, times do
            shape:setPosition(1, 2)
        end
        return shape:getPosition().y
    end
end)

case("make and drop a shape", { 1 }, function()
    return function(times)
        for _ = 1, times do
            sf.RectangleShape.new()
        end
        return times
    end
end)

case("text in and out, characters", { 16, 100000 }, function(size)
    local font = sf.Font.new()
    local text, given = sf.Text.new(font), ("é"):rep(size)
    return function(times)
        local got = ""
        for _ = 1, times do
            text:setString(given)
            got = text:getString()
        end
        -- Naming the font keeps it alive under sol2.
        return font and got == given and #got or 0
    end
end)

case("packet write and read, integers", { 4, 100000 }, function(size)
    local packet = sf.Packet.new()
    return function(times)
        local sum = 0
        for _ = 1, times do
            packet:clear()
            for number = 1, size do
                packet:writeInt32(number)
            end
            for _ = 1, size do
                sum = sum + packet:readInt32()
            end
        end
        return sum
    end
end)

case("image in and out as a string, pixels", pixelCounts, function(size)
    local image, frame, pixels = sf.Image.new(), frameOf(size), ("rgba"):rep(size)
    return function(times)
        local got = ""
        for _ = 1, times do
            image:resize(frame, pixels)
            got = image:getPixelsPtrAsString()
        end
        return #got + got:byte(-1)
    end
end)

case("image in and out as a table, pixels", pixelCounts, function(size)
    local image, frame = sf.Image.new(), frameOf(size)
    image:resize(frame, ("rgba"):rep(size))
    return function(times)
        for _ = 1, times do
            image:resize(frame, image:getPixelsPtr())
        end
        return image:getPixel(sf.Vector2u.new(1, 1)).b
    end
end)

case("`setPositions` from a flat table, vertices", vertexCounts, function(size)
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, size)
    local numbers = list(2 * size, function(index) return index / 2 end)
    return function(times)
        for _ = 1, times do
            array:setPositions(numbers)
        end
        return array[size - 1].position.y
    end
end)

case("`setPositions` from a string, vertices", vertexCounts, function(size)
    local array, packed = sf.VertexArray.new(sf.PrimitiveType.Points, size), string.pack("ff", 1, 2):rep(size)
    return function(times)
        for _ = 1, times do
            array:setPositions(packed)
        end
        return array[size - 1].position.y
    end
end)

case("`append`, vertices", vertexCounts, function(size)
    local array, vertex = sf.VertexArray.new(), sf.Vertex.new()
    return function(times)
        for _ = 1, times do
            array:clear()
            for _ = 1, size do
                array:append(vertex)
            end
        end
        return array:getVertexCount()
    end
end)

case("upload a table of vertices", vertexCounts, function(size)
    local buffer, vertices = sf.VertexBuffer.new(), list(size, function() return sf.Vertex.new() end)
    assert(buffer:create(size))
    return function(times)
        for _ = 1, times do
            assert(buffer:update(vertices))
        end
        return buffer:getVertexCount()
    end
end)

return cases

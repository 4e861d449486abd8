-- One case for each feature, at sizes that nothing was tuned to. It needs a display.
--
-- `prepare(size)` builds the inputs and returns the operation to time. A case with several sizes shows whether time
-- grows faster than the input.

---@class FeatureCase
---@field name string
---@field size integer How many items one operation handles.
---@field prepare fun(size: integer): fun()

---@type FeatureCase[]
local cases = {}

---@param name string
---@param sizes integer[]
---@param prepare fun(size: integer): fun()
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

local pixelCounts = { 64 * 36, 3840 * 2160 }
local vertexCounts = { 100, 100000 }

-- An empty array reaches no OpenGL call, so this is the binding's own cost.
case("`draw(x)`, default states", { 1 }, function()
    local target, nothing = sf.RenderTexture.new({ 8, 8 }), sf.VertexArray.new()
    return function() target:draw(nothing) end
end)

case("`draw(x, transform)`, a conversion", { 1 }, function()
    local target, nothing, transform = sf.RenderTexture.new({ 8, 8 }), sf.VertexArray.new(), sf.Transform.new()
    return function() target:draw(nothing, transform) end
end)

case("table argument", { 1 }, function()
    local shape, position = sf.CircleShape.new(1), { x = 1, y = 2 }
    return function() shape:setPosition(position) end
end)

case("numbers for a vector", { 1 }, function()
    local shape = sf.CircleShape.new(1)
    return function() shape:setPosition(1, 2) end
end)

case("make and drop a shape", { 1 }, function()
    return function() sf.RectangleShape.new() end
end)

case("keep-alive setter", { 1 }, function()
    local texture = sf.Texture.new({ 1, 1 })
    local sprite = sf.Sprite.new(texture)
    return function() sprite:setTexture(texture) end
end)

case("reference getter", { 1 }, function()
    local sprite = sf.Sprite.new(sf.Texture.new({ 1, 1 }))
    return function() sprite:getTexture() end
end)

case("event test and payload", { 1 }, function()
    local event = sf.Event.new(sf.Event_KeyPressed.new())
    return function() return event:isClosed() or event:getIfKeyPressed().code end
end)

case("callback from C++", { 1 }, function()
    local target, drawable = sf.RenderTexture.new({ 8, 8 }), sf.LuaDrawable.new(function() end)
    return function() target:draw(drawable) end
end)

case("text in and out, characters", { 16, 100000 }, function(size)
    local text, string = sf.Text.new(sf.Font.new()), ("é"):rep(size)
    return function()
        text:setString(string)
        text:getString()
    end
end)

case("packet write and read, integers", { 4, 100000 }, function(size)
    local packet = sf.Packet.new()
    return function()
        packet:clear()
        for number = 1, size do
            packet:writeInt32(number)
        end
        for _ = 1, size do
            packet:readInt32()
        end
    end
end)

case("image in and out as a string, pixels", pixelCounts, function(size)
    local image, pixels = sf.Image.new(), ("rgba"):rep(size)
    return function()
        image:resize(frameOf(size), pixels)
        image:getPixelsPtrAsString()
    end
end)

case("image in and out as a table, pixels", pixelCounts, function(size)
    local image = sf.Image.new(frameOf(size))
    return function() image:resize(frameOf(size), image:getPixelsPtr()) end
end)

case("`array[i].position = p`, vertices", vertexCounts, function(size)
    local array, position = sf.VertexArray.new(sf.PrimitiveType.Points, size), sf.Vector2f.new(1, 2)
    return function()
        for index = 0, size - 1 do
            array[index].position = position
        end
    end
end)

case("`setPositions` from a flat table, vertices", vertexCounts, function(size)
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, size)
    local numbers = list(2 * size, function(index) return index / 2 end)
    return function() array:setPositions(numbers) end
end)

case("`setPositions` from a string, vertices", vertexCounts, function(size)
    local array, packed = sf.VertexArray.new(sf.PrimitiveType.Points, size), string.pack("ff", 1, 2):rep(size)
    return function() array:setPositions(packed) end
end)

case("`append`, vertices", vertexCounts, function(size)
    local array, vertex = sf.VertexArray.new(), sf.Vertex.new()
    return function()
        array:clear()
        for _ = 1, size do
            array:append(vertex)
        end
    end
end)

case("upload a table of vertices", vertexCounts, function(size)
    local buffer, vertices = sf.VertexBuffer.new(), list(size, function() return sf.Vertex.new() end)
    assert(buffer:create(size))
    return function() buffer:update(vertices) end
end)

return cases

-- An island from layered noise: luasf run examples/tour/landscape.lua
-- Any key makes another.
local cells, cellSize = 96, 6
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ cells * cellSize, cells * cellSize }), "Landscape")
window:setFramerateLimit(60)

local function mix(from, to, t) return from + (to - from) * t end

--- A smooth random function from the plane to the range 0 to 1.
local function newNoise()
    local corners = {}
    for index = 0, 64 * 64 - 1 do corners[index] = math.random() end
    local function corner(x, y) return corners[x % 64 + y % 64 * 64] end
    local function ease(t) return t * t * (3 - 2 * t) end
    return function(x, y)
        local left, top, across = x // 1, y // 1, ease(x % 1)
        local upper = mix(corner(left, top), corner(left + 1, top), across)
        return mix(upper, mix(corner(left, top + 1), corner(left + 1, top + 1), across), ease(y % 1))
    end
end

local function colorAt(height)
    if height < 0.3 then return sf.Color.new(10, mix(40, 140, height / 0.3), 190) end
    if height < 0.34 then return sf.Color.new(220, 205, 140) end
    if height < 0.62 then return sf.Color.new(50, mix(220, 70, height), 50) end
    return sf.Color.new(mix(60, 255, height), mix(60, 255, height), mix(60, 255, height))
end

local ground = sf.VertexArray.new(sf.PrimitiveType.Triangles)
local function generate()
    local noise = newNoise()
    local function vertexAt(column, row)
        local x, y, height = column / cells, row / cells, 0
        for octave = 1, 4 do height = height + noise(x * 2 ^ (octave + 1), y * 2 ^ (octave + 1)) / 2 ^ octave end
        local inland = math.max(0, 1 - 4 * ((x - 0.5) ^ 2 + (y - 0.5) ^ 2))
        return sf.Vertex.new({ column * cellSize, row * cellSize }, colorAt(inland * mix(0.35, 0.9, height)))
    end
    ground:clear()
    for cell = 0, cells * cells - 1 do
        local x, y = cell % cells, cell // cells
        local a, b, c, d = vertexAt(x, y), vertexAt(x + 1, y), vertexAt(x, y + 1), vertexAt(x + 1, y + 1)
        for _, vertex in ipairs({ a, b, c, c, b, d }) do ground:append(vertex) end
    end
end

generate()
while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
        if event:isKeyPressed() then generate() end
    end
    window:clear()
    window:draw(ground)
    window:display()
end

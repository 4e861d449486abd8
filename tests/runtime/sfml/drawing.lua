-- What each drawable and each render state does to the pixels.
local check = require("check")
local test, equal, render = check.test, check.equal, check.render
local Color = sf.Color

local letters = { R = Color.Red, G = Color.Green, B = Color.Blue, Y = Color.Yellow, W = Color.White, ["."] = Color.Black }

--- The image as rows of colours' initials.
local function picture(image)
    local rows = {}
    for y = 0, image:getSize().y - 1 do
        local row = ""
        for x = 0, image:getSize().x - 1 do
            local found = "?"
            for letter, color in pairs(letters) do
                found = image:getPixel(x, y) == color and letter or found
            end
            row = row .. found
        end
        rows[y + 1] = row
    end
    return table.concat(rows, " ")
end

local function drawn(width, height, ...)
    local arguments = table.pack(...)
    return picture(render(width, height, function(canvas) canvas:draw(table.unpack(arguments)) end))
end

local function box(x, y, width, height, color)
    local shape = sf.RectangleShape.new({ width, height })
    shape:setPosition(x, y)
    shape:setFillColor(color)
    return shape
end

local function quad(color)
    local corners = { { 0, 0 }, { 2, 0 }, { 0, 1 }, { 2, 1 } }
    for index, position in ipairs(corners) do
        corners[index] = { position = position, color = color }
    end
    return corners
end

local function stripes()
    return sf.Texture.new(sf.Image.new({ 2, 1 }, "\255\0\0\255\0\255\0\255"))
end

test("a rectangle and its outline", function()
    local shape = box(1, 1, 2, 1, Color.Red)
    shape:setOutlineThickness(1)
    shape:setOutlineColor(Color.Blue)
    equal(drawn(5, 3, shape), "BBBB. BRRB. BBBB.")
end)

test("a circle and a convex shape", function()
    equal(drawn(4, 4, sf.CircleShape.new(2)), ".WW. WWWW WWWW .WW.")
    local triangle = sf.ConvexShape.new(3)
    triangle:setPoint(1, { 3.2, 0 })
    triangle:setPoint(2, { 0, 3.2 })
    equal(drawn(3, 3, triangle), "WWW WW. W..")
end)

test("a sprite, transformed and tinted", function()
    local sprite = sf.Sprite.new(stripes())
    sprite:setScale(2, 1)
    equal(drawn(4, 1, sprite), "RRGG")
    sprite:setScale(1, 1)
    sprite:setRotation(sf.degrees(90))
    sprite:setPosition(1, 0)
    equal(drawn(2, 2, sprite), "R. G.")
    sprite:setColor(Color.Green)
    equal(drawn(2, 2, sprite), ".. G.")
end)

test("a repeated texture on a shape", function()
    local texture, shape = stripes(), box(0, 0, 5, 1, Color.White)
    texture:setRepeated(true)
    shape:setTexture(texture)
    shape:setTextureRect(1, 0, 5, 1)
    equal(drawn(5, 1, shape), "GRGRG")
end)

test("vertices from a table, an array and a buffer", function()
    local strip = sf.PrimitiveType.TriangleStrip
    equal(drawn(3, 1, quad(Color.Red), strip), "RR.")
    equal(drawn(3, 1, quad(Color.Red), strip, sf.Transform.new():translate({ 1, 0 })), ".RR")

    local array = sf.VertexArray.new(strip)
    for _, vertex in ipairs(quad(Color.Green)) do
        array:append(vertex)
    end
    equal(drawn(3, 1, array), "GG.")

    local buffer = sf.VertexBuffer.new(strip, sf.VertexBuffer.Usage.Static)
    assert(buffer:create(4) and buffer:update(quad(Color.Blue)))
    equal(drawn(3, 1, buffer), "BB.")
    equal(drawn(3, 1, buffer, 0, 3), "B..")
end)

test("render states", function()
    local array = sf.VertexArray.new(sf.PrimitiveType.TriangleStrip)
    for _, vertex in ipairs(quad(Color.White)) do
        array:append({ position = vertex.position, texCoords = vertex.position })
    end
    equal(drawn(3, 1, array, stripes()), "RG.")
    local states = sf.RenderStates.new()
    states.texture = stripes()
    states.transform:translate({ 1, 0 })
    equal(drawn(3, 1, array, states), ".RG")
end)

test("blending", function()
    equal(picture(render(3, 1, function(canvas)
        canvas:draw(box(0, 0, 2, 1, Color.Red))
        canvas:draw(box(1, 0, 2, 1, Color.Green), sf.BlendAdd)
    end)), "RYG")
end)

test("a stencil", function()
    local Comparison, Update = sf.StencilComparison, sf.StencilUpdateOperation
    local function stencil(comparison, update, only)
        return sf.StencilMode.new({ comparison, update, 1, 0xFF, only })
    end
    equal(picture(render(3, 1, function(canvas)
        canvas:clear(Color.Blue, 0)
        canvas:draw(box(1, 0, 1, 1, Color.White), stencil(Comparison.Always, Update.Replace, true))
        canvas:draw(box(0, 0, 3, 1, Color.Red), stencil(Comparison.Equal, Update.Keep, false))
    end, { stencilBits = 8 })), "BRB")
end)

test("a view", function()
    equal(picture(render(4, 1, function(canvas)
        canvas:setView(sf.View.new(sf.FloatRect.new(10, 0, 2, 1)))
        equal(canvas:mapPixelToCoords({ 2, 0 }), sf.Vector2f.new(11, 0))
        equal(canvas:mapCoordsToPixel({ 12, 0 }), sf.Vector2i.new(4, 0))
        canvas:draw(box(11, 0, 1, 1, Color.Green))
    end)), "..GG")
end)

check.finish()

-- The operators of every class but the vectors, the rectangles and Packet.
local check = require("check")
local test, equal, near, raises = check.test, check.equal, check.near, check.raises

local function ordered(low, high)
    assert(low < high and low <= high and high > low and high >= low and low ~= high)
    assert(not (high < low or high <= low or low < low:copy()))
    assert(low == low:copy() and low <= low:copy())
end

test("Time", function()
    local ms = sf.milliseconds
    ordered(ms(1), ms(2))
    equal({ ms(5) + ms(3), ms(5) - ms(3), -ms(5), ms(5) % ms(3) }, { ms(8), ms(2), ms(-5), ms(2) })
    equal({ ms(500) * 2, 2 * ms(500), ms(500) * 0.5, 0.5 * ms(500) }, { ms(1000), ms(1000), ms(250), ms(250) })
    equal({ ms(500) / 2, ms(500) / 0.5, ms(500) / ms(250) }, { ms(250), ms(1000), 2.0 })
    -- Through a float, the last microsecond would be lost.
    equal((sf.microseconds((1 << 40) + 1) * 3):asMicroseconds(), 3 * ((1 << 40) + 1))
end)

test("Angle", function()
    local degrees = sf.degrees
    ordered(degrees(1), degrees(2))
    local results = { degrees(50) + degrees(30), degrees(50) - degrees(30), -degrees(50), degrees(50) % degrees(30) }
    table.move({ degrees(50) * 2, 3 * degrees(50), degrees(50) / 2, degrees(270):wrapSigned() }, 1, 4, 5, results)
    for index, expected in ipairs({ 80, 20, -50, 20, 100, 150, 25, -90 }) do
        near(results[index]:asDegrees(), expected)
    end
    near(degrees(50) / degrees(25), 2)
    near(sf.radians(math.pi):asDegrees(), 180)
end)

test("Color", function()
    local color = sf.Color.new(200, 100, 0, 255)
    equal(color + { 100, 100, 100, 0 }, sf.Color.new(255, 200, 100, 255))
    equal(color - sf.Color.new(50, 150, 0, 5), sf.Color.new(150, 0, 0, 250))
    equal(color * sf.Color.new(255, 51, 255), sf.Color.new(200, 20, 0))
    equal({ color:toInteger(), sf.Color.new(0xC86400FF) }, { 0xC86400FF, color })
end)

test("Transform", function()
    local move, double = sf.Transform.new():translate({ 1, 2 }), sf.Transform.new():scale({ 2, 2 })
    equal(move * sf.Vector2f.new(1, 1), sf.Vector2f.new(2, 3))
    equal(move * double * { 1, 1 }, sf.Vector2f.new(3, 4))
    equal(move * move:getInverse(), sf.Transform.Identity)
    assert(move * double ~= double * move)
end)

test("VideoMode and IpAddress", function()
    ordered(sf.VideoMode.new({ 640, 480 }), sf.VideoMode.new({ 800, 600 }))
    ordered(sf.IpAddress.new(10, 0, 0, 1), sf.IpAddress.new(10, 0, 0, 2))
end)

test("BlendMode and StencilMode", function()
    assert(sf.BlendMode.new() == sf.BlendAlpha and sf.BlendAdd ~= sf.BlendAlpha)
    local mode = sf.StencilMode.new()
    assert(mode == sf.StencilMode.new())
    mode.stencilOnly = true
    assert(mode ~= sf.StencilMode.new())
end)

test("across types, == is false and the rest raise", function()
    assert(sf.Time.Zero ~= sf.Angle.Zero and sf.Color.Red ~= io.stdout and sf.Vector2f.new() ~= sf.Vector2i.new())
    raises("operand 2: expected sf.Time", function() return sf.Time.Zero < sf.Angle.Zero end)
    raises("operand 2: expected sf.Time", function() return sf.Time.Zero + 1 end)
end)

test("a vertex array is indexed from 0", function()
    local vertices = sf.VertexArray.new(sf.PrimitiveType.Lines, 2)
    vertices[0].position.x = 3
    vertices[1] = { position = { 5, 8 }, color = sf.Color.Red }
    equal(vertices:getBounds(), sf.FloatRect.new(3, 0, 2, 8))
    equal({ vertices[0].color, vertices[1].color }, { sf.Color.White, sf.Color.Red })
    for _, index in ipairs({ -1, 2, 0.5 }) do
        raises("sf.VertexArray", function() return vertices[index] end)
        raises("sf.VertexArray", function() vertices[index] = sf.Vertex.new() end)
    end
end)

test("a clock measures a sleep", function()
    local clock = sf.Clock.new()
    sf.sleep(sf.milliseconds(5))
    clock:stop()
    local elapsed = clock:getElapsedTime()
    assert(elapsed >= sf.milliseconds(4) and not clock:isRunning())
    equal({ clock:reset(), clock:getElapsedTime() }, { elapsed, sf.Time.Zero })
end)

check.finish()

local support = require("support")
local test, raises = support.test, support.raises

local target = sf.RenderTexture.new({ 16, 16 })

local function pixelAfter(x, y, ...)
    target:clear()
    target:draw(...)
    target:display()
    return target:getTexture():copyToImage():getPixel({ x, y })
end

local square = sf.RectangleShape.new({ 4, 4 })
square:setFillColor(sf.Color.Red)

test("a function is a drawable, and drawables nest", function()
    local shifted = sf.LuaDrawable.new(function(into, states)
        states.transform:translate({ 4, 0 })
        into:draw(square, states)
    end)
    local twice = sf.LuaDrawable.new(function(into, states)
        states.transform:translate({ 4, 0 })
        into:draw(shifted, states)
    end)
    collectgarbage()
    assert(pixelAfter(5, 1, shifted) == sf.Color.Red and pixelAfter(1, 1, shifted) == sf.Color.Black)
    assert(pixelAfter(9, 1, twice) == sf.Color.Red)
end)

test("methods come from a table or its class, and get it as self", function()
    local Sprite = {}
    Sprite.__index = Sprite
    function Sprite:draw(into, states) into:draw(self.shape, states) end
    assert(pixelAfter(1, 1, sf.LuaDrawable.new(setmetatable({ shape = square }, Sprite))) == sf.Color.Red)
end)

test("what cannot implement an interface is refused", function()
    raises("got nil", sf.LuaDrawable.new, nil)
    raises("the method draw must be a function, got nil", sf.LuaDrawable.new, {})
    raises("expected table of methods", sf.LuaShape.new, print)
    raises("the method getGeometricCenter must be a function, got number", sf.LuaShape.new,
        { getPointCount = print, getPoint = print, getGeometricCenter = 1 })
    raises("broken", sf.LuaShape.new, setmetatable({}, { __index = function() error("broken") end }))
end)

test("a kept target raises, and kept states keep their texture", function()
    local keptTarget, keptView, keptStates
    local spy = sf.LuaDrawable.new(function(into, states) keptTarget, keptView, keptStates = into, into:getView(), states end)
    target:draw(spy, sf.RenderStates.new(sf.Texture.new(sf.Vector2u.new(3, 5))))
    collectgarbage()
    collectgarbage()
    raises("lent to a callback", keptTarget.clear, keptTarget)
    assert(keptView:getSize().x == 16 and keptStates.texture:getSize().y == 5)
end)

test("kept states do not keep their target", function()
    local kept
    local spy = sf.LuaDrawable.new(function(_, states) kept = states end)
    local texture = sf.Texture.new({ 3, 5 })
    for _, states in ipairs({ sf.RenderStates.Default, texture, sf.RenderStates.new(texture), sf.Shader.new() }) do
        local handle
        do
            local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 16, 16 }), "kept")
            handle = window:getNativeHandle()
            window:draw(spy, states)
        end
        raises("not that of an open window", sf.WindowBase.new, handle)
        assert(kept.transform == sf.Transform.Identity)
    end
end)

test("kept states keep what they point at, even if that is a part of their target or of a font", function()
    local kept
    local spy = sf.LuaDrawable.new(function(_, states) kept = states end)
    local outer = sf.LuaDrawable.new(function(into, states)
        local _ <close> = states
        into:draw(spy, states)
    end)
    local function drawAndClose(into, used)
        local _ <close> = used
        into:draw(outer, used)
    end

    for _, wrap in ipairs({ function(used) return used end, sf.RenderStates.new }) do
        do
            local own <close> = sf.RenderTexture.new({ 4, 6 })
            drawAndClose(own, wrap(own:getTexture()))
        end
        collectgarbage()
        assert(kept.texture:getSize().y == 6)

        drawAndClose(target, wrap(sf.Shader.new()))
        collectgarbage()
        assert(kept.shader:getNativeHandle() == 0)

        local font = sf.Font.new(argument)
        drawAndClose(target, wrap(font:getTexture(12)))
        collectgarbage()
        raises("another object uses a part", font.openFromFile, font, argument)
        do local _ <close> = kept end
        assert(font:openFromFile(argument))
    end
end)

test("states that await collection do not hold the target back", function()
    local own = sf.RenderTexture.new({ 4, 4 })
    local view, texture = own:getView(), own:getTexture()
    own:draw(sf.LuaDrawable.new(function() end))
    assert(own:resize({ 8, 8 }) and view and texture)
end)

test("errors and endless recursion reach the script", function()
    raises("broken", target.draw, target, sf.LuaDrawable.new(function() error("broken") end))
    local endless
    endless = sf.LuaDrawable.new(function(into) into:draw(endless) end)
    raises("overflow", target.draw, target, endless)
    assert(pixelAfter(1, 1, square) == sf.Color.Red)
end)

test("a drawable may close itself and its target, but not resize that", function()
    raises("in use", target.draw, target, sf.LuaDrawable.new(function() target:resize({ 1, 1 }) end))
    local own, drawable = sf.RenderTexture.new({ 4, 4 }), nil
    drawable = sf.LuaDrawable.new(function(into)
        do local _ <close> = own end
        do local _ <close> = drawable end
        collectgarbage()
        into:draw(square)
    end)
    own:draw(drawable)
    raises("is closed", target.draw, target, drawable)
end)

test("an object whose methods refer to it is collected", function()
    assert(support.isCollected(function()
        local methods = { draw = print }
        methods.object = sf.LuaDrawable.new(methods)
        return methods.object
    end))
end)

local function polygon(points)
    return {
        getPointCount = function() return #points end,
        getPoint = function(_, index) return points[index + 1] end,
    }
end

test("a shape takes its points from Lua when it is updated", function()
    local points = { { 0, 0 }, { 8, 0 }, { 8, 4 }, { 0, 4 } }
    local shape = sf.LuaShape.new(polygon(points))
    shape:setFillColor(sf.Color.Green)
    shape:update()
    assert(shape:getLocalBounds().size == sf.Vector2f.new(8, 4) and pixelAfter(6, 2, shape) == sf.Color.Green)
    points[3] = sf.Vector2f.new(8, 12)
    shape:update()
    assert(shape:getLocalBounds().size.y == 12 and shape:getPoint(2) == points[3])
end)

test("an optional method replaces SFML's own", function()
    local methods = polygon({ { 0, 0 }, { 8, 4 } })
    assert(sf.LuaShape.new(methods):getGeometricCenter() == sf.Vector2f.new(4, 2))
    methods.getGeometricCenter = function() return { 1, 1 } end
    assert(sf.LuaShape.new(methods):getGeometricCenter() == sf.Vector2f.new(1, 1))
end)

test("a shape may lose its points between any two questions", function()
    for honestAnswers = 0, 3 do
        local methods, asked = polygon({ { 2, 2 } }), 0
        function methods.getPointCount()
            asked = asked + 1
            return asked <= honestAnswers and 1 or 0
        end
        local succeeded, center = pcall(sf.Shape.getGeometricCenter, sf.LuaShape.new(methods))
        assert(succeeded == (honestAnswers > 0) and (honestAnswers < 3 or center == sf.Vector2f.new(2, 2)))
    end
end)

test("a shape's bad results and re-entry raise", function()
    local shape = sf.LuaShape.new(polygon({ { 0, 0 }, "point", { 1, 1 } }))
    raises("bad result", shape.update, shape)
    raises("bad result", shape.getGeometricCenter, shape)
    shape = sf.LuaShape.new({ getPointCount = function() return 3 end, getPoint = function() shape:update() end })
    raises("in use", shape.update, shape)
end)

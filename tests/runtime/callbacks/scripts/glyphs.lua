local support = require("support")
local test, raises = support.test, support.raises

local font = sf.Font.new(argument)
local target = sf.RenderTexture.new({ 64, 64 })

local function newText(preProcessor)
    local text = sf.Text.new(font, "██", 40)
    text:setGlyphPreProcessor(preProcessor)
    return text
end

local function colorsOf(text)
    target:clear()
    target:draw(text)
    target:display()
    local image = target:getTexture():copyToImage()
    return image:getPixel({ 10, 25 }), image:getPixel({ 45, 25 })
end

test("a returned table changes one glyph", function()
    local text = newText(function(glyph, style, fill, outline, thickness)
        assert(glyph.glyph.advance > 0 and style == 0 and fill == sf.Color.White and outline == sf.Color.Black and thickness == 0)
        if glyph.cluster == 1 then return { fillColor = sf.Color.Red } end
    end)
    local first, second = colorsOf(text)
    assert(first == sf.Color.White and second == sf.Color.Red)
    text:setGlyphPreProcessor(nil)
    assert(select(2, colorsOf(text)) == sf.Color.White)
end)

test("style and outline can be changed too", function()
    local plain = #newText(nil):getShapedGlyphs()
    local text = newText(function() return { style = sf.Text.Style.Italic, outlineThickness = 4, outlineColor = sf.Color.Green } end)
    colorsOf(text)
    local image, isOutlined = target:getTexture():copyToImage(), false
    for y = 0, 63 do isOutlined = isOutlined or image:getPixel({ 20, y }) == sf.Color.Green end
    assert(isOutlined and #text:getShapedGlyphs() == plain)
end)

test("the colours are live during the call, and harmless copies after it", function()
    local keptGlyph, keptColor
    local text = newText(function(glyph, _, fill)
        fill.r, keptGlyph, keptColor = 0, glyph, fill
    end)
    assert(colorsOf(text) == sf.Color.Cyan)
    keptColor.g = 0
    assert(colorsOf(text) == sf.Color.Cyan)
    do local _ <close> = text end
    assert(keptGlyph.cluster == 1 and keptColor == sf.Color.Blue)
end)

test("an error reaches the calling script as it was raised, and ends the calls", function()
    local thrown, calls = {}, 0
    local text = newText(function()
        calls = calls + 1
        error(thrown)
    end)
    assert(select(2, pcall(target.draw, target, text)) == thrown and calls == 1)
    raises("broken", coroutine.wrap(function() newText(function() error("broken") end):getLocalBounds() end))
end)

test("a bad result raises", function()
    for message, result in pairs({
        ["table or nil"] = true,
        ["unknown key color"] = { color = sf.Color.Red },
        ["style"] = { style = -1 },
        ["fillColor"] = { fillColor = "red" },
        ["outline"] = { outlineThickness = 0 / 0 },
    }) do
        raises(message, sf.Text.getLocalBounds, newText(function() return result end))
    end
end)

test("the text and its font cannot be changed under the callback", function()
    local text
    for _, disturb in ipairs({
        function() text:setString(("x"):rep(1000)) end,
        function() text:getLocalBounds() end,
        function() text:setGlyphPreProcessor(nil) end,
        function() font:openFromFile(argument) end,
        function() target:resize({ 8, 8 }) end,
    }) do
        text = newText(disturb)
        raises("in use", target.draw, target, text)
    end
end)

test("closing the text and its font waits for the call to end", function()
    local own = sf.Font.new(argument)
    local text = sf.Text.new(own, "██", 40)
    text:setGlyphPreProcessor(function()
        do local _ <close> = text end
        do local _ <close> = own end
        collectgarbage()
        return { fillColor = sf.Color.Red }
    end)
    assert(select(2, colorsOf(text)) == sf.Color.Red)
    raises("is closed", text.getString, text)
end)

test("a copy keeps the callback, and a closure over its own text is collected", function()
    local function tinted(color) return newText(function() return { fillColor = color } end) end
    local copy = sf.Text.new(tinted(sf.Color.Red))
    collectgarbage()
    collectgarbage()
    assert(colorsOf(copy) == sf.Color.Red)
    assert(support.isCollected(function()
        local text = newText(nil)
        text:setGlyphPreProcessor(function() return text and nil end)
        return text
    end))
end)

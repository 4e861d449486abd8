-- Fonts and text. The argument is the path of DejaVu Sans, whose metrics are in units of 1/2048 of its size.
local check = require("check")
local test, equal, near = check.test, check.equal, check.near
local font = sf.Font.new(arg[1])

local function inked(text)
    local image = check.render(120, 60, function(canvas) canvas:draw(text) end)
    local pixels, count = image:getPixelsPtrAsString(), 0
    for index = 1, #pixels, 4 do
        count = count + (pixels:byte(index) > 127 and 1 or 0)
    end
    return count, image
end

test("a font from a path, bytes or a stream", function()
    local bytes = check.readFile(arg[1])
    local fromMemory = sf.Font.new()
    assert(fromMemory:openFromMemory(bytes))
    for _, opened in ipairs({ font, fromMemory, sf.Font.new(sf.FileInputStream.new(arg[1])) }) do
        collectgarbage()
        equal(opened:getInfo().family, "DejaVu Sans")
        near(opened:getGlyph(utf8.codepoint("M"), 128, false).advance, 1767 / 16, 1)
    end
end)

test("metrics", function()
    local glyph = font:getGlyph(utf8.codepoint("H"), 128, false)
    near({ glyph.advance, glyph.bounds.position.y, glyph.bounds.size.y }, { 1540 / 16, -1493 / 16, 1493 / 16 }, 1.5)
    near(font:getLineSpacing(128), 2384 / 16, 1)
    assert(font:getKerning(utf8.codepoint("A"), utf8.codepoint("V"), 128) < 0)
    assert(font:hasGlyph(utf8.codepoint("é")) and not font:hasGlyph(utf8.codepoint("中")))

    local rect = glyph.textureRect
    local page = font:getTexture(128):copyToImage()
    equal(page:getPixel(rect.position.x + 5, rect.position.y + rect.size.y // 2).a, 255)
    equal(page:getPixel(rect.position.x + rect.size.x // 2, rect.position.y + 5).a, 0)
end)

test("UTF-8 is code points", function()
    equal(sf.Text.new(font, "é中😀"):getString(), "é中😀")
    local text = sf.Text.new(font)
    text:setString("é中😀")
    equal(text:getString(), "é中😀")
    local clusters = {}
    for index, shaped in ipairs(text:getShapedGlyphs()) do
        clusters[index] = shaped.cluster
    end
    equal(clusters, { 0, 1, 2 })
    equal(text:getShapedGlyphs()[1].glyph.bounds, font:getGlyph(0xE9, 30, false).bounds)
    text:setString("a\0b")
    equal(text:getString(), "a\0b")
end)

test("invalid UTF-8 becomes the replacement character", function()
    equal(sf.Text.new(font, "a\xFFb\xE4\xB8"):getString(), "a\u{FFFD}b\u{FFFD}")
end)

test("Arabic runs from right to left", function()
    equal(sf.Text.new(font, "سلام"):getShapedGlyphs()[1].textDirection, sf.Text.TextDirection.RightToLeft)
end)

test("text is drawn inside its bounds", function()
    local text = sf.Text.new(font, "I", 40)
    text:setPosition(20, 5)
    local count, image = inked(text)
    local bounds = text:getGlobalBounds()
    local x, y = bounds:getCenterXY()
    equal(image:getPixel(x // 1, y // 1), sf.Color.White)
    near(count, 202 * 1493 * (40 / 2048) ^ 2, 15)
    assert(count <= bounds.size.x * bounds.size.y)
end)

test("styles combine", function()
    local text = sf.Text.new(font, "Lua", 40)
    local regular = inked(text)
    text:setStyle(sf.Text.Style.Bold | sf.Text.Style.Underlined)
    equal(text:getStyle(), 5)
    assert(inked(text) > regular * 1.2)
end)

check.finish()

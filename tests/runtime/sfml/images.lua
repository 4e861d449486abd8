-- Images and textures, and the ways that their pixels come and go.
local check = require("check")
local test, equal = check.test, check.equal

local bytes = { 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 1, 2, 3, 4 }
local packed = string.char(table.unpack(bytes))

test("pixels as a table or a string", function()
    for _, pixels in ipairs({ bytes, packed }) do
        local image = sf.Image.new({ 2, 2 }, pixels)
        equal({ image:getPixel({ 1, 0 }), image:getPixel(1, 1) }, { sf.Color.Green, sf.Color.new(1, 2, 3, 4) })
        equal(image:getPixelsPtr(), bytes)
        equal(image:getPixelsPtrAsString(), packed)
    end
    equal(sf.Image.new():getPixelsPtr(), {})
end)

test("editing", function()
    local image = sf.Image.new({ 3, 2 }, sf.Color.Yellow)
    assert(image:copy(sf.Image.new({ 2, 2 }, packed), { 1, 0 }))
    image:setPixel({ 0, 1 }, { 9, 9, 9 })
    image:flipHorizontally()
    image:createMaskFromColor(sf.Color.Yellow)
    equal({ image:getPixel(0, 0), image:getPixel(2, 1) }, { sf.Color.Green, sf.Color.new(9, 9, 9) })
    equal(image:getPixel(2, 0).a, 0)
end)

test("a file in memory", function()
    local image = sf.Image.new({ 2, 2 }, packed)
    local png = image:saveToMemoryAsString("png")
    equal(png:sub(2, 4), "PNG")
    equal(image:saveToMemory("png"), { png:byte(1, -1) })
    equal(image:saveToMemory("no such format"), nil)

    local loaded = sf.Image.new()
    assert(loaded:loadFromMemory(png) and not sf.Image.new():loadFromMemory("not an image"))
    equal(loaded:getPixelsPtr(), bytes)
    equal(sf.Image.new({ png:byte(1, -1) }):getPixelsPtr(), bytes)
    equal(sf.Image.new(sf.MemoryInputStream.new(png)):getPixelsPtr(), bytes)
end)

test("a string given to new is a UTF-8 path", function()
    local path = "image é中😀.png"
    assert(sf.Image.new({ 2, 2 }, packed):saveToFile(path))
    equal(check.readFile(path):sub(2, 4), "PNG")
    equal(sf.Image.new(path):getPixelsPtr(), bytes)
    equal(sf.Texture.new(path, false, { { 1, 0 }, { 1, 1 } }):copyToImage():getPixelsPtr(), { 0, 255, 0, 255 })
    assert(os.remove(path))
    equal(sf.Texture.new():loadFromFile(path), false)
end)

test("a texture is updated whole or in part", function()
    local texture = sf.Texture.new({ 2, 2 })
    texture:update(packed)
    local copy = sf.Texture.new(texture)
    texture:update({ 7, 7, 7, 7 }, { 1, 1 }, { 1, 0 })
    texture:update(sf.Image.new({ 1, 1 }, sf.Color.Cyan), { 0, 1 })
    local image = texture:copyToImage()
    equal({ image:getPixel(0, 0), image:getPixel(0, 1) }, { sf.Color.Red, sf.Color.Cyan })
    equal(image:getPixel(1, 0), sf.Color.new(7, 7, 7, 7))
    equal(copy:copyToImage():getPixelsPtr(), bytes)
end)

check.finish()

-- SFML caches OpenGL's state for each target, while the state belongs to a context.
local check = require("check")

local red, green, blue = sf.Color.Red, sf.Color.Green, sf.Color.Blue

local function colorOf(canvas)
    canvas:display()
    return canvas:getTexture():copyToImage():getPixel({ 2, 2 })
end

--- Covers the target with four vertices, which is few enough for SFML to reuse its last vertex pointers.
local function paint(target, color)
    local corners = {}
    for index, position in ipairs({ { 0, 0 }, { 4, 0 }, { 0, 4 }, { 4, 4 } }) do
        corners[index] = { position = position, color = color }
    end
    target:draw(corners, sf.PrimitiveType.TriangleStrip)
end

local function leaveDanglingPointers(target)
    target:draw(sf.VertexArray.new(sf.PrimitiveType.Points, 100000))
    collectgarbage()
end

local function openWindow()
    return sf.RenderWindow.new(sf.VideoMode.new({ 16, 16 }), "contexts")
end

check.test("a render texture draws before, during and after a window", function()
    local canvas <close> = sf.RenderTexture.new({ 4, 4 })
    leaveDanglingPointers(canvas)
    local window = openWindow()
    window:clear()
    paint(canvas, red)
    check.equal(colorOf(canvas), red)
    window:close()
    paint(canvas, green)
    check.equal(colorOf(canvas), green)
end)

check.test("a render texture draws in two contexts in turn", function()
    local first <close> = sf.Context.new()
    local canvas <close> = sf.RenderTexture.new({ 4, 4 })
    leaveDanglingPointers(canvas)
    local second <close> = sf.Context.new()
    paint(canvas, red)
    check.equal(colorOf(canvas), red)
    assert(first:setActive(true))
    paint(canvas, green)
    check.equal(colorOf(canvas), green)
end)

check.test("a render texture is drawn into after it is displayed, and no other is", function()
    local canvas <close>, other = sf.RenderTexture.new({ 4, 4 }), sf.RenderTexture.new({ 4, 4 })
    canvas:clear(red)
    other:clear(blue)
    canvas:display()
    canvas:clear(green)
    check.equal(colorOf(canvas), green)
    check.equal(colorOf(other), blue)
end)

check.test("a render texture that is displayed with no active context still draws", function()
    local canvas <close> = sf.RenderTexture.new({ 4, 4 })
    canvas:clear(red)
    openWindow():close()
    canvas:display()
    paint(canvas, green)
    check.equal(colorOf(canvas), green)
end)

check.test("an sRGB render texture converts its first draw in a context", function()
    local context <close> = sf.Context.new()
    local canvas <close> = sf.RenderTexture.new({ 4, 4 }, { sRgbCapable = true })
    paint(canvas, sf.Color.new(128, 128, 128))
    check.equal(colorOf(canvas), sf.Color.new(188, 188, 188))
end)

check.test("drawing survives a bound vertex buffer and restored OpenGL states", function()
    local square, buffer = sf.RectangleShape.new({ 4, 4 }), sf.VertexBuffer.new()
    local dot = { { position = { 0, 0 } } }
    assert(buffer:create(1))
    local drawn = check.render(4, 4, function(target)
        target:draw(sf.VertexArray.new(sf.PrimitiveType.Points, 1000))
        target:pushGLStates()
        target:draw(dot, sf.PrimitiveType.Points)
        collectgarbage()
        target:popGLStates()
        target:draw(dot, sf.PrimitiveType.Points)
        sf.VertexBuffer.bind(buffer)
        target:draw(square)
    end)
    check.equal(drawn:getPixel({ 2, 2 }), sf.Color.White)
end)

check.test("the audio thread cannot close a window whose context the script has active", function()
    assert(sf.PlaybackDevice.setDeviceToNull())
    local window <close> = openWindow()
    local sound <close> = sf.Sound.new(sf.SoundBuffer.new({ 1, 2, 3, 4 }, 1, 8000, { sf.SoundChannel.Mono }))
    local refusals
    sound:setEffectProcessor(function(input, count)
        refusals = { select(2, pcall(window.close, window)), select(2, pcall(sf.WindowBase.close, window)) }
        return { inputFrameCount = count, outputFrameCount = count, outputFrames = input }
    end)
    sound:setLooping(true)
    sound:play()
    repeat
        sf.sleep(sf.milliseconds(10))
    until refusals
    for index = 1, 2 do
        assert(refusals[index]:find("cannot use windows or graphics", 1, true), refusals[index])
    end
    assert(window:isOpen())
end)

check.finish()

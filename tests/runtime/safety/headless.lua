-- Runs with no display, where SFML aborts at its first use of one.
local check = require("check")
local font = sf.Font.new(arg[1])

for index, action in ipairs({
    sf.Texture.new,
    sf.RenderTexture.new,
    sf.Shader.isAvailable,
    sf.VertexBuffer.new,
    sf.Context.new,
    sf.RenderWindow.new,
    sf.Mouse.getPosition,
    sf.Clipboard.getString,
    sf.VideoMode.getDesktopMode,
    function() return sf.WindowBase.new():create(sf.VideoMode.new({ 1, 1 }), "", sf.State.Fullscreen) end,
    function() return sf.Keyboard.isKeyPressed(sf.Keyboard.Key.A) end,
    function() return sf.Cursor.new(sf.Cursor.Type.Arrow) end,
    function() return font:getGlyph(65, 10, false) end,
    function() return sf.Text.new(font):getLocalBounds() end,
}) do
    check.test("use " .. index, function() check.raises("cannot open the X11 display", action) end)
end

check.test("the rest works", function()
    assert(font:getLineSpacing(10) > 0)
    check.equal(sf.Image.new({ 1, 2 }):getSize().y, 2)
    check.equal(sf.CircleShape.new(1):getLocalBounds().size.y, 2.0)
end)

check.finish()

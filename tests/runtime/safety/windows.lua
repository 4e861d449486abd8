-- X11 ends the process over each of the requests that are refused here.
local check = require("check")
local mode = sf.VideoMode.new({ 40, 30 })

check.test("sizes are checked", function()
    check.raises("from 1 to 32767", sf.RenderWindow.new, sf.VideoMode.new(), "")
    check.raises("no OpenGL", sf.Window.new, mode, "", sf.State.Windowed, { minorVersion = 1 << 31 })
    check.raises("outside the cursor", sf.Cursor.new, "abcd", { 1, 1 }, { 5, 5 })
    local window <close> = sf.RenderWindow.new(mode, "")
    check.raises("from 1 to 32767", window.setSize, window, { 65536, 1 })
    check.raises("from 1 to 32767", window.setIcon, window, sf.Image.new())
    check.raises("from 1 to 32767", window.setMaximumSize, window, { 0, 0 })
end)

check.test("the minimum size stays within the maximum", function()
    local window <close> = sf.WindowBase.new(mode, "")
    window:setMaximumSize({ 50, 50 })
    check.raises("exceeds the maximum size 50x50", window.setMinimumSize, window, { 60, 1 })
    window:setMaximumSize()
    window:setMinimumSize({ 60, 1 })
    check.equal(window:getSize(), sf.Vector2u.new(60, 30))
    window:create(mode, "")
    window:setMaximumSize({ 50, 50 })
end)

check.test("a window that is made from another's handle closes with it", function()
    local owner = sf.WindowBase.new(mode, "")
    local handle = owner:getNativeHandle()
    local guest = sf.WindowBase.new(handle)
    check.equal(guest:getSize(), mode.size)
    check.raises("another window", owner.create, owner, handle)
    owner:close()
    check.equal(guest:isOpen(), false)
    check.raises("not that of an open window", sf.WindowBase.new, handle)
    check.raises("not that of an open window", sf.WindowBase.new, sf.WindowHandle.new())
end)

check.test("each class of window takes a handle in new and in create", function()
    for _, class in ipairs({ sf.WindowBase, sf.Window, sf.RenderWindow }) do
        for _, attach in ipairs({
            class.new,
            function(handle)
                local window = class.new()
                window:create(handle)
                return window
            end,
        }) do
            local owner <close> = class.new(mode, "")
            local guest <close> = attach(sf.WindowHandle.fromInteger(owner:getNativeHandle():toInteger()))
            check.equal({ guest:getNativeHandle(), guest:getSize() }, { owner:getNativeHandle(), mode.size })
        end
    end
end)

check.test("only a script's own context is given out", function()
    local canvas = sf.RenderTexture.new({ 1, 1 })
    canvas:clear()
    check.equal(sf.Context.getActiveContext(), nil)
    local context = sf.Context.new()
    check.equal(sf.Context.getActiveContext(), context)
end)

check.finish()

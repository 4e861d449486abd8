-- X11 ends the process over each of the requests that are refused here.
local check = require("check")
-- Windows keeps a window wide enough for the buttons of its title bar.
local mode = sf.VideoMode.new({ 140, 30 })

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
    window:setMaximumSize({ 150, 50 })
    check.raises("exceeds the maximum size 150x50", window.setMinimumSize, window, { 160, 1 })
    window:setMaximumSize()
    window:setMinimumSize({ 160, 1 })
    check.equal(window:getSize(), sf.Vector2u.new(160, 30))
    window:create(mode, "")
    window:setMaximumSize({ 150, 50 })
end)

check.test("a handle must be that of an open window", function()
    local owner = sf.WindowBase.new(mode, "")
    local handle = owner:getNativeHandle()
    check.raises("another", owner.create, owner, handle)
    owner:close()
    check.raises("not that of an open window", sf.WindowBase.new, handle)
    check.raises("not that of an open window", sf.WindowBase.new, sf.WindowHandle.new())
end)

check.test("each class of window takes a handle in new and in create, and closes with its owner", function()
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
            local handle = sf.WindowHandle.fromInteger(owner:getNativeHandle():toInteger())
            if check.isWindows then
                -- host/ForeignWindow.cpp has the handles that Windows allows.
                check.raises("cannot share a native window", attach, handle)
                owner:setTitle("unharmed")
            else
                local guest <close> = attach(handle)
                check.equal({ guest:getNativeHandle(), guest:getSize() }, { owner:getNativeHandle(), mode.size })
                owner:close()
                check.equal(guest:isOpen(), false)
            end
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

-- Succeeds if this machine has what the argument names, and otherwise prints why not.
local probes = {}

function probes.opengl()
    sf.Texture.new({ 2, 2 })
end

function probes.shaders()
    assert(sf.Shader.isAvailable(), "OpenGL has no shaders here")
end

-- A desktop on which a program may move the mouse, and a window hears of it.
function probes.pointer()
    local window <close> = sf.WindowBase.new(sf.VideoMode.new({ 200, 100 }), "")
    for step = 1, 60 do
        sf.Mouse.setPosition({ 20 + step, 20 }, window)
        sf.sleep(sf.milliseconds(50))
        for event in function() return window:pollEvent() end do
            if event:type() == "MouseMoved" then
                return
            end
        end
    end
    error("a window does not notice the mouse", 0)
end

local ok, reason = pcall(probes[arg[1]])
if not ok then
    print((reason:gsub("^.-probe%.lua:%d+: ", "")))
end
os.exit(ok)

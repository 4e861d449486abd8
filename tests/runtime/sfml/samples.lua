-- Runs each Lua code block of the Markdown files that are the arguments. The blocks assert what they show.
local check = require("check")
assert(sf.PlaybackDevice.setDeviceToNull())

-- Nobody is there to close a sample's window.
local display = sf.RenderWindow.display
function sf.RenderWindow.display(window)
    display(window)
    local closed = { sf.Event.new(sf.Event.Closed.new()) }
    function sf.RenderWindow.pollEvent() return table.remove(closed) end
end

for _, path in ipairs(arg) do
    local text = check.readFile(path)
    for start, code in text:gmatch("\n```lua\n()(.-)\n```") do
        -- With as many line breaks as precede it, so that an error names the right line.
        local padding = text:sub(1, start - 1):gsub("[^\n]", "")
        check.test(("%s:%d"):format(path, #padding + 1), function()
            assert(load(padding .. code, "@" .. path, "t", setmetatable({}, { __index = _G })))()
        end)
    end
end

check.finish()

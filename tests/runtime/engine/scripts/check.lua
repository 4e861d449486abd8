-- What the engine's scripts share.
local check = {}

function check.same(actual, expected)
    if type(actual) ~= "table" or type(expected) ~= "table" then
        if actual ~= expected then error(("expected %s, got %s"):format(expected, actual), 2) end
        return
    end
    for key, value in pairs(expected) do check.same(actual[key], value) end
    for key in pairs(actual) do assert(expected[key] ~= nil, key) end
end

function check.raises(text, action, ...)
    local succeeded, message = pcall(action, ...)
    if succeeded or not message:find(text, 1, true) then error(("expected '%s', got %s"):format(text, message), 2) end
end

function check.collect()
    for _ = 1, 5 do collectgarbage() end
end

return check

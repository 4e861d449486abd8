-- The assertions of the SFML tests, and what the engine's scripts add to them.
local check = dofile(debug.getinfo(1, "S").source:match("^@(.*[/\\])") .. "../../sfml/check.lua")

--- Like `equal`, but tables compare by every key.
function check.same(actual, expected)
    if type(actual) ~= "table" or type(expected) ~= "table" then return check.equal(actual, expected) end
    for key, value in pairs(expected) do check.same(actual[key], value) end
    for key in pairs(actual) do assert(expected[key] ~= nil, key) end
end

function check.collect()
    for _ = 1, 5 do collectgarbage() end
end

--- Runs each named case, after which every engine object that the case made must have been destroyed.
function check.runLeavingNoObjects(cases)
    local live = core.liveObjects()
    for name, case in pairs(cases) do
        case()
        check.collect()
        assert(core.liveObjects() == live, name .. " leaves objects alive")
    end
end

return check

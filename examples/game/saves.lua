-- What the game keeps between runs.
local game = require("LuaSF.game")
local saves = {}

---@param name string # a full path stays as it is
---@return string
function saves.path(name)
    local isFull = name:find("^[/\\]") or name:find("^%a:")
    return isFull and name or game.saveFolder() .. "/" .. name
end

---@return integer
function saves.readBest()
    local file <close> = io.open(saves.path("best.txt"))
    return file and math.tointeger(file:read("n") or 0) or 0
end

---@param score integer
function saves.writeBest(score)
    local file <close> = assert(io.open(saves.path("best.txt"), "wb"))
    assert(file:write(score, "\n"))
end

return saves

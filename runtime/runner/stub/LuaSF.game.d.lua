---@meta LuaSF.game

--- The game's folders. `luasf run`, a shipped game and any host that calls `lua_sf::runHost` have this module.
---@class LuaSF.game
---@field system "Windows"|"macOS"|"Linux" # the system that the game is running on
local game = {}

--- The full path of the folder that holds main.lua. A player's copy may be read-only, so write to `saveFolder()`.
---@return string
function game.folder() end

--- The full path of the system's usual place for this game's files. It creates the folder, and raises if it cannot.
---@return string
function game.saveFolder() end

--- The names of the files and folders in a folder, sorted by their bytes.
---@param path? string # without it, the current folder, which in a game is the game's
---@return string[]? names # nil if `path` is not a readable folder
---@return string? message
function game.list(path) end

--- Creates a folder and any missing parents. It also succeeds if the folder exists already.
---@param path string
---@return true? succeeded
---@return string? message
function game.makeFolder(path) end

return game

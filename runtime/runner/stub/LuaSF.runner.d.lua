---@meta LuaSF.runner

--- Sound effects that run apart from the script. Any host that calls `lua_sf::runHost` has this module.
---@class LuaSF.runner
local runner = {}

--- Runs a file in a VM of its own, so that its sound effect processes every block.
--- The file returns the effect, and may return a second function, which receives what `send` is given.
---@param path string
---@param ... string|number # the file gets these as strings, in `...`
---@return sf.SoundSource.EffectProcessor
function runner.loadEffect(path, ...) end

--- Between two blocks, calls the second function of an effect's file with copies of the values. It raises that function's errors.
---@param effect sf.SoundSource.EffectProcessor # what `loadEffect` returned
---@param ... boolean|number|string|table|nil
function runner.send(effect, ...) end

return runner

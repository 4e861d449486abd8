---@param settings table
function love.conf(settings)
    settings.window.vsync = 0
    settings.modules.audio, settings.modules.joystick = false, false
end

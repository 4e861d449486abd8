-- The game that both engines run: bunnies that fall, bounce and may spin. It is valid Lua 5.1 and 5.5.
local scene = { width = 800, height = 600, spriteSide = 16 }

local width, height, random = scene.width, scene.height, math.random

---@class bench.Bunny
---@field x number
---@field y number
---@field speedX number
---@field speedY number
---@field degrees number? Missing if the bunny does not spin.
---@field radians number? The same angle for LÖVE, so that neither engine converts in its loop.

---@param count integer
---@param areTurned boolean
---@return bench.Bunny[]
function scene.bunnies(count, areTurned)
    math.randomseed(7)
    local bunnies = {}
    for index = 1, count do
        local bunny = { x = random() * width, y = random() * height, speedX = random() * 10 - 5, speedY = random() * 10 - 5 }
        if areTurned then
            bunny.degrees = random() * 360
            bunny.radians = math.rad(bunny.degrees)
        end
        bunnies[index] = bunny
    end
    return bunnies
end

---@param bunnies bench.Bunny[]
function scene.move(bunnies)
    for index = 1, #bunnies do
        local bunny = bunnies[index]
        local speedX, speedY = bunny.speedX, bunny.speedY + 0.5
        local x, y = bunny.x + speedX, bunny.y + speedY
        if x < 0 or x > width then bunny.speedX = -speedX end
        if y > height then y, speedY = height, speedY * -0.85 end
        bunny.x, bunny.y, bunny.speedY = x, y, speedY
    end
end

--- Prints four times in CPU milliseconds: the means of the update, the drawing and the whole frame, and the frame's
--- 99th percentile.
---@param frames integer
---@param update fun()
---@param draw fun()
function scene.time(frames, update, draw)
    local warmUp, updating, drawing, times = 10, 0, 0, {}
    for frame = 1 - warmUp, frames do
        local start = os.clock()
        update()
        local updated = os.clock()
        draw()
        local drawn = os.clock()
        if frame > 0 then
            updating, drawing, times[frame] = updating + updated - start, drawing + drawn - updated, drawn - start
        end
    end
    table.sort(times)
    local toMean = 1000 / frames
    print(("%f %f %f %f"):format(
        updating * toMean, drawing * toMean, (updating + drawing) * toMean, times[math.ceil(frames * 0.99)] * 1000))
end

return scene

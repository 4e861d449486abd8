-- LÖVE's side: love bench/bunnymark WAY COUNT upright|turned FRAMES
local scene = require("scene")

---@param message string
function love.errorhandler(message)
    io.stderr:write(tostring(message), "\n")
    os.exit(1)
end

function love.run()
    local graphics, count, areTurned = love.graphics, tonumber(arg[3]), arg[4] == "turned"
    local bunnies = scene.bunnies(count, areTurned)
    local texture = graphics.newImage(love.image.newImageData(scene.spriteSide, scene.spriteSide))
    local canvas, batch = graphics.newCanvas(scene.width, scene.height), graphics.newSpriteBatch(texture, count, "stream")

    ---@param put function
    ---@param first any
    local function putEach(put, first)
        for index = 1, count do
            local bunny = bunnies[index]
            if areTurned then put(first, bunny.x, bunny.y, bunny.radians) else put(first, bunny.x, bunny.y) end
        end
    end

    local submit = assert(({
        draw = function() putEach(graphics.draw, texture) end,
        add = function()
            batch:clear()
            putEach(batch.add, batch)
            graphics.draw(batch)
        end,
    })[arg[2]], "no such way")

    scene.time(tonumber(arg[5]), function() scene.move(bunnies) end, function()
        graphics.setCanvas(canvas)
        graphics.clear()
        submit()
        graphics.setCanvas()
        graphics.present()
    end)
    return function() return 0 end
end

-- A frame that makes garbage beside a world that stays:
-- luasf run bench/bunnymark/garbage.lua vectors|particles incremental|generational FRAMES
local scene = require("scene")

collectgarbage(arg[2])

local world = scene.bunnies(100000, false)
---@type (bench.Bunny|table)[]
local actors = scene.bunnies(10000, false)
local batch = sf.SpriteBatch.new(sf.Texture.new({ scene.spriteSide, scene.spriteSide }))
local canvas = sf.RenderTexture.new({ scene.width, scene.height })

local frame = 0
local update = assert(({
    -- Each actor makes two vectors a frame, and keeps one of them until the next.
    vectors = function()
        for _, actor in ipairs(actors) do
            actor.speed = actor.speed or sf.Vector2f.new(actor.speedX, actor.speedY)
            actor.place = (actor.place or actor.speed) + actor.speed * 0.016
            actor.x, actor.y = actor.place:unpack()
        end
    end,
    -- Each actor lives for 20 frames, and is then replaced by a new table.
    particles = function()
        frame = frame + 1
        for index = frame % 20 + 1, #actors, 20 do
            local source = world[(frame * index) % #world + 1]
            actors[index] = { x = source.x, y = source.y, speedX = source.speedX, speedY = source.speedY }
        end
        scene.move(actors)
    end,
})[arg[1]], "no such workload")

scene.time(assert(math.tointeger(arg[3])), update, function()
    batch:clear()
    batch:addAll(actors)
    canvas:clear()
    canvas:draw(batch)
    canvas:display()
end)

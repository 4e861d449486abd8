local arena = require "arena"

local goblin = arena.Actor.new(sf.Texture.new(sf.Image.new({ 8, 8 }, sf.Color.Green)))
goblin.name = "goblin"
goblin.onHurt = function(damage) print(("%s loses %d"):format(goblin.name, damage)) end

local spot = arena.add({ x = 1, y = 1, z = 0 }, { x = 2, y = 3, z = 0 })
goblin:setPosition(spot.x, spot.y)

local pit = arena.Arena.new()
pit.actors = { goblin }
pit:addHazard(arena.LuaHazard.new({
    damage = 3,
    affect = function(self, actor) actor:hurt(self.damage) end,
}))
pit:turn()

local target = sf.RenderTexture.new({ 16, 16 })
target:draw(goblin)

local x, y = goblin:getPosition():unpack()
print(("%s at %d, %d has %d health"):format(goblin.name, x, y, goblin.health))

local stage = require "stage"
assert(core and sf, "a module opens those that it is built on")

local function whiteActor() return stage.Actor.new(sf.Texture.new(sf.Image.new({ 2, 2 }, sf.Color.White))) end

local function colourAt(drawable, x, y)
    for _ = 1, 4 do collectgarbage() end
    local target <close> = sf.RenderTexture.new({ 8, 8 })
    target:clear()
    target:draw(drawable)
    target:display()
    return target:getTexture():copyToImage():getPixel({ x, y })
end

local actor = whiteActor()
actor.title, actor.velocity.x = "é中", 8
actor:step(sf.seconds(0.5))
actor:setColor(stage.tint(sf.Color.White, sf.PrimitiveType.Points))
assert(actor.title == "é中" and actor:getPosition().x == 4 and actor:corners()[2] == sf.Vector2f.new(6, 2))
assert(colourAt(actor, 5, 1) == sf.Color.Red and colourAt(actor, 1, 1) == sf.Color.Black)

local scene = stage.Scene.new()
scene:add(whiteActor())
scene:add(sf.LuaDrawable.new(function(target, states) target:draw(actor, states) end))
assert(colourAt(scene, 1, 1) == sf.Color.White and colourAt(scene, 5, 1) == sf.Color.Red)

local hero, party = stage.Hero.new(), core.Party.new()
hero.cell, hero.position = { row = 2 }, { x = 1, y = 2, z = 3 }
party:join(hero)
assert(party.members[1].cell.row == 2 and hero.position.z == 3 and hero.element == core.Element.Water)
assert(hero.name == "hero" and hero:colour() == "none")

-- LuaSF's side: luasf run bench/bunnymark/luasf.lua WAY COUNT upright|turned FRAMES
local scene = require("scene")

local count, areTurned = assert(math.tointeger(arg[2])), arg[3] == "turned"
local bunnies = scene.bunnies(count, areTurned)
local texture = sf.Texture.new({ scene.spriteSide, scene.spriteSide })
local canvas = sf.RenderTexture.new({ scene.width, scene.height })
local batch, sprite = sf.SpriteBatch.new(texture), sf.Sprite.new(texture)

--- Makes a way to submit sprites from a way to fill the batch.
---@param fill fun()
---@return fun()
local function batched(fill)
    return function()
        batch:clear()
        fill()
        canvas:draw(batch)
    end
end

---@param field string
---@return number[]
local function column(field)
    local numbers = {}
    for index, bunny in ipairs(bunnies) do numbers[index] = bunny[field] end
    return numbers
end

-- The arrays stand still, so only the time of their submission means anything.
local xs, ys, degrees = column("x"), column("y"), column("degrees")

local submit = assert(({
    draw = function()
        for index = 1, count do
            local bunny = bunnies[index]
            sprite:setPosition(bunny.x, bunny.y)
            if areTurned then sprite:setRotationDegrees(bunny.degrees) end
            canvas:draw(sprite)
        end
    end,
    add = batched(function()
        local add = batch.add
        for index = 1, count do
            local bunny = bunnies[index]
            if areTurned then add(batch, bunny.x, bunny.y, bunny.degrees) else add(batch, bunny.x, bunny.y) end
        end
    end),
    tables = batched(function() batch:addAll(bunnies) end),
    arrays = batched(function()
        if areTurned then batch:addAll(xs, ys, degrees) else batch:addAll(xs, ys) end
    end),
})[arg[1]], "no such way")

scene.time(assert(math.tointeger(arg[4])), function() scene.move(bunnies) end, function()
    canvas:clear()
    submit()
    canvas:display()
end)

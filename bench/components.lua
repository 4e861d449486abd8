-- The particle frame of workloads.lua, written with the forms that take and give numbers. Its checksum is the same.

---@class NumberParticle
---@field id integer
---@field shape sf.CircleShape
---@field trail sf.Vertex
---@field vx number
---@field vy number
---@field age integer

---@param n integer
---@return number checksum
local function run(n)
    local count, dt, gravity = 256, 1 / 16, 64
    local emitterX, emitterY = 400, 300
    local screen = sf.FloatRect.new(0, 0, 800, 600)

    ---@param particle NumberParticle
    local function launch(particle)
        particle.vx, particle.vy = particle.id - count // 2, -100 - particle.id % 64
        particle.age = 0
        particle.shape:setPosition(emitterX, emitterY)
        particle.shape:setFillColor(sf.Color.Red)
    end

    ---@type NumberParticle[]
    local particles = {}
    for id = 1, count do
        particles[id] = { id = id, shape = sf.CircleShape.new(2), trail = sf.Vertex.new(), vx = 0, vy = 0, age = 0 }
        launch(particles[id])
    end

    local checksum = 0.0
    for i = 0, n - 1 do
        local particle = particles[i % count + 1]
        local shape = particle.shape

        particle.age = particle.age + 1
        particle.vy = particle.vy + gravity * dt
        shape:move(particle.vx * dt, particle.vy * dt)

        local x, y = shape:getPositionXY()
        if screen:contains(x, y) then
            shape:setRotationDegrees(particle.age * 3)
            shape:setFillColor(255, 160, 0, 255 - (particle.age & 255))
            particle.trail.position.x = x
            local dx, dy = x - emitterX, y - emitterY
            if dx * dx + dy * dy < 100.5 * 100.5 then
                checksum = checksum + y
            end
        else
            launch(particle)
            x, y = shape:getPositionXY()
            if x == emitterX and y == emitterY then checksum = checksum + 1 end
        end
    end
    return checksum
end

return { { name = "particle frame", run = run } }

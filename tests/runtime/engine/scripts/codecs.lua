local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local one = { x = 1.0, y = 2.0, z = 3.0 }
same(core.add(one, one), { x = 2.0, y = 4.0, z = 6.0 })
same(core.add(1, 2), 3.0)
same(core.nextId(7), 8)
same(core.Vec3, nil)
raises("expected number or {x: number, y: number, z: number}, got string", core.add, "one", one)
raises("number expected", core.add, { x = 1 }, one)

Vec3 = {}
Vec3.__index = Vec3
function Vec3:sum() return self.x + self.y + self.z end
same(core.add(one, one):sum(), 12.0)

local pose = core.Pose.new()
pose.position = one
same(pose.position, one)

local path = core.Path.new()
path.points, path.landmarks, path.goal = { one, one }, { home = one }, one
path:transform(function(point) return { x = point:sum(), y = 0, z = 0 } end)
same(path.points[2], { x = 6.0, y = 0.0, z = 0.0 })
same(path.landmarks, { home = one })
same(path.goal, one)
raises("bad result from a callback", path.transform, path, function() return 1 end)

-- A metamethod that a codec runs closes its coroutine, while the call holds converted arguments and a busy object.
local closing = coroutine.create(function()
    path.landmarks = { home = one, away = setmetatable({ x = 1 }, { __index = function() coroutine.close() end }) }
    error("it went on")
end)
same({ coroutine.resume(closing) }, { true })
path.landmarks = {}

-- The codec runs this script's own code, which closes the object that is being written.
local treacherous = setmetatable({}, {
    __index = function()
        local _ <close> = path
        return 1
    end,
})
assert(not pcall(function() path.landmarks = { home = treacherous } end))

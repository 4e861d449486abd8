local zoo = require("zoo")

local function is(animal, class)
    assert(getmetatable(animal) == class, getmetatable(animal))
    assert(animal.wings == 2 and animal.tag == 7)
end

local cage, visits = zoo.Cage.new(), 0
is(zoo.hatch(), "zoo.Owl")
is(zoo.lend(), "zoo.Bird")
is(cage:animal(), "zoo.Owl")
is(cage:all()[1], "zoo.Owl")
cage:visit(function(animal)
    is(animal, "zoo.Owl")
    visits = visits + 1
end)
assert(visits == 1 and rawequal(cage:animal(), cage:animal()))

function zoo.Animal:speak() return self.wings end
assert(zoo.hatch():speak() == 2)
function zoo.Animal.speak() return "reloaded" end
assert(zoo.hatch():speak() == "reloaded" and zoo.Owl.speak and not zoo.Tagged.new().speak)

local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local unit = core.Unit.new(core.Kind.Ranged)
unit.field.value = 10
same({ unit.kind, unit["function"], unit["end"](unit, 1, 2, 3), core.read(unit) }, { 4, "guard", 16, 10 })
same({ unit:describe(), unit.toString, unit.secret, core.unmarked }, { "guard" })
same(unit:divide(5), 2)
raises("requires divisor > 0", unit.divide, unit, 0)
same({ core.maxUnits, core.hidden(), core.ai.think() }, { 12, 7, 42 })

same(core.nameOf(core.Heir.new("heir")), "heir")
same({ core.Heir.new("heir", 3).rank, core.Heir.new().rank }, { 3, 0 })

local duck = core.Duck.new()
duck.name = "duck"
same({ core.nameOf(duck), core.swim(duck), duck.speed }, { "duck", 2 })

local twice = core.Twice.new()
same({ twice.side, twice.name }, { 2 })
raises("expected core.Named", core.nameOf, twice)

local score = core.Score.new()
same({ score:bump(), score:self():bump() }, { 1, 2 })

local numbers, piles = core.Numbers.new(), core.Piles.new()
same({ numbers:push(6), piles:push(numbers), piles:push(numbers) }, { true, true, false })
same(piles:all()[1]:all(), { 6 })
same({ numbers == piles:all()[1], numbers == core.Numbers.new() }, { true, false })

local old, new, part = core.Version.new(), core.Version.new(), core.Version.Part.new()
new.major, part.bits = 2, 7
same({ old < new, old >= new, old == new, old == old:copy() }, { true, false, false, true })
same({ new:plus(1, 0, 4), part.number, core.Version_Part.new().number }, { 7, 7, 1 })
same(core.Version_Part.new() == core.Version_Part.new(), true)
raises("failed", core.Failure.raise, core.Failure.new())

same({ core.byteFirst(1), core.byteFirst(1.0), core.byteFirst(0.1) }, { "byte", "float", "float" })
same({ core.floatFirst(1), core.floatFirst(1.0), core.floatFirst(0.1) }, { "int", "float", "float" })

local bag, purse = core.Bag.new(), core.Purse.new()
purse:visit(function(lent) lent.label = "lent" end)
purse.token:next():next()
bag.purse:hold(purse)
same({ bag.purse:held().label, purse.token:twin().id, core.Token.first() }, { "lent", 7, 5 })

-- A static field is live, and a default is worked out for each call that omits it.
core.Tickets.issued = 10
same({ core.Tickets.take(), core.Tickets.take(5), core.Tickets.take(), core.Tickets.issued }, { 11, 5, 12, 12 })

local estate = core.Estate.new()
estate.deed = core.Deed.new(core.Deed.new())
same({ estate.deed.copies, core.Estate.copiesOf(estate.deed), core.Estate.new(estate).deed.copies }, { 1, 2, 2 })

-- C++ could not tell `tax(5)` from the overload that is left out.
same(core.Estate.tax(5, 2), 10)
raises("takes 2 arguments, got 1", core.Estate.tax, 5)
same({ core.Estate.transfer(3), core.Estate.transfer(), core["größe"](1, 2) }, { 3, -1, 3 })

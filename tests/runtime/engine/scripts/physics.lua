local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local function massOf(body) return body.mass end

local cases = {}

function cases.destroyingABodyEndsItAndWhatBelongsToIt()
    local space = core.Space.new()
    local doomed, other = space:spawn(), space:spawn()
    local fixture, joint, kept = doomed:attach(), space:join(doomed, false), other:attach()
    doomed:push(other)
    space:destroy(doomed)
    raises("has been destroyed", massOf, doomed)
    raises("has been destroyed", function() return fixture.name end)
    raises("has been destroyed", joint.load, joint)
    raises("has been destroyed", space.destroy, space, doomed)
    same({ other.mass, #kept.name > 0 }, { 2, true })
    other:detach(kept)
    raises("has been destroyed", function() return kept.name end)
    space:clear()
    raises("has been destroyed", massOf, other)
    same(space:spawn().mass, 1)
end

function cases.aBodyIsOneUserdataAndKeepsItsSpaceAndItsSkin()
    local space, names = core.Space.new(), setmetatable({}, { __mode = "k" })
    names[space:spawn()] = "first"
    space:first():setSkin(core.Skin.new("red"))
    check.collect()
    local body = space:first()
    space = nil
    check.collect()
    same({ names[body], body:colour() }, { "first", "red" })
end

function cases.destroyedBodiesLeaveNothingBehind()
    local space = core.Space.new()
    local live = core.liveObjects()
    local function churn()
        for _ = 1, 300 do
            local body = space:spawn()
            body:setSkin(core.Skin.new("red"))
            space:destroy(body)
        end
        check.collect()
        return collectgarbage("count")
    end
    local level = math.max(churn(), churn())
    assert(churn() < level + 8)
    same(core.liveObjects(), live)
end

function cases.whatCannotBeDestroyedIsRefused()
    local space, contact = core.Space.new(), core.Contact.new()
    raises("the script's own", space.destroy, space, core.Body.new())
    local body = space:spawn()
    raises("belongs to another", core.Space.destroy, core.Space.new(), body)
    raises("belongs to another", body.detach, space:spawn(), body:attach())
    contact.first = body
    raises("used by another object", space.destroy, space, body)
    contact.first = nil
    collectgarbage("stop")
    core.Contact.new().first = body
    space:destroy(body)
    collectgarbage("restart")
end

function cases.aBodyFromACallbackCanBeKept()
    local space, doomed, lent = core.Space.new(), {}, nil
    local first = space:spawn()
    space:spawn()
    space:step(function(contact, body)
        assert(rawequal(contact.first, body))
        body.mass = 5
        lent, doomed[#doomed + 1] = contact, contact.first
        raises("in use", space.destroy, space, body)
        raises("in use", space.spawn, space)
    end)
    assert(rawequal(doomed[1], first) and doomed[2].mass == 5)
    raises("only lent", function() return lent.first end)
    for _, body in ipairs(doomed) do
        space:destroy(body)
    end
    same(space:first(), nil)
end

function cases.aCallbackMayChangeItsOwnerIfARuleSaysSo()
    local space = core.Space.new()
    local old, spawned, note = space:spawn(), nil, nil
    space:tick(function()
        old.mass = 3
        space:destroy(old)
        spawned, note = space:spawn(), space:note()
        assert(#note.colour > 0)
        raises("may free it", core.Body.new().setSkin, core.Body.new(), note)
        local _ <close> = space
    end)
    same(spawned.mass, 1)
    raises("has replaced", function() return note.colour end)
end

function cases.aRuleTellsTheDerivedClass()
    local space = core.Space.new()
    local body = space:spawn()
    local hinge, plain = space:join(body, true), space:join(body, false)
    same({ getmetatable(hinge), getmetatable(plain), hinge.angle }, { "core.Hinge", "core.Joint", 90 })
    space:sever(hinge)
    raises("has been destroyed", hinge.load, hinge)
    same({ plain:load(), body.mass }, { 1, 1 })
end

function cases.aCallTakesTwoReferencesIntoOneOwner()
    local squad = core.Squad.new()
    core.collide(squad:at(0), squad:at(1))
    squad:at(0):attack(squad:at(1))
    same({ squad:at(0).health, squad:at(1).health }, { 9, 8 })
end

function cases.aSetterReplacesWhatItKept()
    local soldier, squad = core.Soldier.new(), core.Squad.new()
    local live = core.liveObjects()
    for round = 1, 20 do
        soldier:setSkin(core.Skin.new("red"))
        soldier:setBadge(round % 2, core.Skin.new("gold"))
        squad:at(0):setSkin(core.Skin.new("blue"))
    end
    check.collect()
    same(core.liveObjects(), live + 4)
end

function cases.anElementThatHasMovedKeepsWhatItWasGiven()
    local squad = core.Squad.new()
    squad:at(0):setSkin(core.Skin.new("moved, with a name that needs the heap"))
    squad:rotate()
    squad:at(0):setSkin(core.Skin.new("new"))
    check.collect()
    same(squad:at(1):colour():sub(1, 5), "moved")
end

function cases.aCursorEndsLikeAReference()
    local script = core.Script.new()
    local line = script:first()
    local second, copy = line:next(), core.Line.new(line)
    script:load("new")
    for _, stale in ipairs({ line, second, copy }) do
        raises("has replaced", stale.text, stale)
    end
    line, second = script:first(), script:first():next()
    line:split()
    raises("has replaced", second.text, second)
    script:read(function(lent) second = lent:first() end)
    raises("only lent", second.text, second)
    script = nil
    check.collect()
    same(line:next():next():text(), "more")
end

function cases.aCursorThatIsKeptHoldsItsSourceStill()
    local script = core.Script.new()
    local bookmark = core.Bookmark.new(script:first())
    raises("another object uses", script.load, script, "new")
    same(bookmark.line:text(), "empty")
    bookmark = nil
    script:load("with\0a NUL")
    same(script:first():text(), "10")

    bookmark = core.Bookmark.new(core.Script.new():first())
    bookmark.line = script:first()
    raises("another object uses", script.load, script, "new")
    bookmark.line = core.Script.new():first()
    script:load("new")
    same(script:first():text(), "new")
end

function cases.aNumberPicksTheWidestOverload()
    same({ core.Amount.new(3).made, core.Amount.new(0.1).made }, { "int64", "double" })
    same({ core.howMade(3), core.howMade(3.0) }, { "int64", "double" })
    same({ core.signOf(3), core.signOf(-3) }, { "uint64", "int" })
end

check.runLeavingNoObjects(cases)

local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local function dressed(name)
    local entity = core.Entity.new(name)
    entity:wear(core.Skin.new("green"))
    entity:onHit(function(damage) return 2 * damage end)
    return entity
end

local function isIntact(entity)
    check.collect()
    same({ entity:colour(), entity:hit(4) }, { "green", 8 })
end

local cases = {}

function cases.sharedObjectsKeepTheirIdentityAndClass()
    local party, boss = core.Party.new(), core.Boss.new("boss")
    party:join(boss)
    assert(rawequal(party.members[1], boss) and rawequal(boss:again(), boss))
    party:join(core.Boss.new("second"))
    check.collect()
    same(party.members[2]:again().name, "second")
    party.stats.health = 9
    same(party.stats.health, 9)
    raises("expected core.Entity, got nil", party.join, party, nil)
end

function cases.sharedObjectsKeepWhatTheyUse()
    local party = core.Party.new()
    party:join(dressed("collected"))
    do
        local closed <close> = dressed("closed")
        party:join(closed)
    end
    party:join(core.dressed(core.Skin.new("blue")))
    check.collect()
    isIntact(party.members[1])
    isIntact(party.members[2])
    same(party.members[3]:colour(), "blue")
end

function cases.anArgumentKeepsWhatAFunctionMayStoreInIt()
    local entity = core.Entity.new("bare")
    local live = core.liveObjects()
    core.dress(entity, core.Skin.new("red"))
    check.collect()
    same({ core.liveObjects(), entity:colour() }, { live + 1, "red" })
end

function cases.constAndNullPointers()
    local party, entity = core.Party.new(), core.Entity.new("leader")
    party:follow(entity)
    assert(rawequal(party:leader(), entity))
    local statue = core.statue()
    party:follow(statue)
    assert(rawequal(party:leader(), statue))
    raises("read-only", function() party:leader().name = "x" end)
    party:follow(nil)
    same(party:leader(), nil)
end

function cases.aCallbackThatCapturesItsOwnerIsCollected()
    local party, entity = core.Party.new(), core.Entity.new("vain")
    entity:onHit(function() return #entity.name end)
    party:join(entity)
end

function cases.soIsOneOfAnObjectThatCanShareItself()
    local boss = core.Boss.new("vain")
    boss:onHit(function() return #boss.name end)
end

function cases.anObjectThatSharesItselfKeepsItsCallbacks()
    local party, boss = core.Party.new(), core.Boss.new("late")
    boss:onHit(function() return 7 end)
    check.collect()
    party:enlist(boss)
    boss = nil
    check.collect()
    same(party.members[1]:hit(0), 7)
end

function cases.aSharedObjectThatComesBackReplacesWhatItKept()
    local party = core.Party.new()
    party:join(dressed("back"))
    check.collect()
    local live, entity = core.liveObjects(), party.members[1]
    entity:wear(core.Skin.new("blue"))
    check.collect()
    same({ core.liveObjects(), entity:colour() }, { live, "blue" })
end

function cases.uniqueObjectsChangeHands()
    local level, entity = core.Level.new(), dressed("moved")
    level:adopt(entity)
    raises("is closed", entity.colour, entity)
    raises("is closed", level.adopt, level, entity)
    entity = nil
    check.collect()
    isIntact(level:entities()[1])
    raises("not the script's alone", level.adopt, level, level:entities()[1])
    isIntact(level:takeLast())
    same(level:takeLast(), nil)
end

function cases.anObjectInUseCannotBeGivenAway()
    local level, camera, party = core.Level.new(), core.Camera.new(), core.Party.new()
    local watched, shared = core.Entity.new("watched"), core.Entity.new("shared")
    camera:add(watched)
    party:join(shared)
    raises("in use", level.adopt, level, watched)
    raises("not the script's alone", level.adopt, level, shared)
    camera:remove(watched)
    level:adopt(watched)
    raises("does not share it", party.join, party, level:entities()[1])
end

function cases.garbageDoesNotKeepAnObjectFromBeingGivenAway()
    local level, entity = core.Level.new(), core.Entity.new("watched")
    collectgarbage("stop")
    core.Camera.new():add(entity)
    level:adopt(entity)
    collectgarbage("restart")
end

-- The entity must go first, since it looks at its skin as it goes. A second cycle leads into theirs at the level.
function cases.aCycleIsBrokenAtAnObjectThatPointsIntoAnother()
    local first, second = core.Node.new(), core.Node.new()
    local level, wearer = core.Level.new(), core.Entity.new("in a cycle")
    first:show(level)
    level:remove(wearer)
    wearer:wear(level:addSkin("a part of the level, and long enough for the heap"))
    first:setParent(second)
    second:setParent(first)
end

function cases.referencesEndWhenTheirObjectMayBeGone()
    local level = core.Level.new()
    level:adopt(core.Entity.new("doomed"))
    local listed, named = level:entities()[1], level:byName().doomed
    assert(rawequal(listed, named))
    level:clear()
    raises("has replaced", listed.colour, listed)
    raises("has replaced", named.colour, named)

    level:adopt(core.Entity.new("removed"))
    local removed = level:entities()[1]
    level:remove(removed)
    same(level:entities(), {})
    raises("has replaced", removed.colour, removed)

    local first = level:addSkin("first")
    same(level:addSkin("second").colour, "second")
    raises("has replaced", function() return first.colour end)
end

function cases.listsOfPointersKeepTheirObjects()
    local camera = core.Camera.new()
    camera:watch { dressed("one"), dressed("two") }
    check.collect()
    isIntact(camera.watched[2])
    raises("element 2: expected core.Entity", camera.watch, camera, { dressed("one"), 2 })
end

check.runLeavingNoObjects(cases)

local entity = core.Entity.new("a name that is long enough for the heap")
same(core.namesAfter({ entity }, function() local _ <close> = entity end), "a name that is long enough for the heap")

-- The same cycle, left for the closing state.
local wearer, level = core.Entity.new("in a cycle"), core.Level.new()
level:remove(wearer)
wearer:wear(level:addSkin("a part of the level, and long enough for the heap"))
same(wearer:colour():sub(1, 6), "a part")

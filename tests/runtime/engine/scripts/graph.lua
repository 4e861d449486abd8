local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises
local Node = core.Node

local function close(object)
    local _ <close> = object
end

local function scene(count)
    local root, nodes = Node.new(), {}
    for i = 1, count do
        nodes[i] = Node.new()
        root:addChild(nodes[i])
        nodes[i]:setParent(root)
    end
    return root, nodes
end

local cases = {}

function cases.aSceneLivesWhileAnyNodeIsReachable()
    local live = core.liveObjects()
    local leaf = select(2, scene(3000))[7]
    leaf:onClick(function() return leaf end)
    check.collect()
    same(core.liveObjects(), live + 3001)
    same(leaf:parent():position(), 0)
end

function cases.aSceneOfClosedHandlesLivesOnThroughOneReference()
    local live = core.liveObjects()
    local root, nodes = scene(2)
    root:move(5)
    close(root)
    local reference = nodes[1]:parent()
    close(nodes[1])
    close(nodes[2])
    check.collect()
    same({ core.liveObjects(), reference:position() }, { live + 3, 5 })
end

function cases.aLongRingIsCollected()
    local head = Node.new()
    local tail = head
    for _ = 1, 20000 do
        local node = Node.new()
        tail:setParent(node)
        tail = node
    end
    tail:setParent(head)
end

function cases.droppedScenesDoNotPileUp()
    local live, most = core.liveObjects(), { 0, 0 }
    for round = 1, 4000 do
        scene(3)
        local half = round <= 2000 and 1 or 2
        most[half] = math.max(most[half], core.liveObjects() - live)
    end
    assert(most[2] < 4000 and most[2] <= 1.5 * most[1], table.concat(most, " "))
end

function cases.aCycleLivesWhileNativeCodeSharesOneOfItsObjects()
    local stand = core.Stand.new()
    do
        local root, nodes = scene(1)
        root:move(3)
        stand.node = nodes[1]
        close(root)
        close(nodes[1])
    end
    check.collect()
    same(stand.node:parent():position(), 3)
end

function cases.aCycleThroughAnObjectThatWasNativeCodesAloneIsCollected()
    local stand = core.Stand.new()
    do
        local child <close> = Node.new()
        child:setParent(Node.new())
        stand.node = child
    end
    check.collect()
    stand.node:parent():addChild(stand.node)
end

function cases.aCycleThroughAClosedHandleIsCollected()
    local leaf, middle = Node.new(), Node.new()
    do
        local root <close> = Node.new()
        middle:setParent(root)
    end
    leaf:setParent(middle)
    leaf:grandparent():addChild(leaf)
end

function cases.aNodeIsOneUserdataHoweverItIsReached()
    local root, nodes = scene(1)
    local leaf = Node.new()
    leaf:setParent(nodes[1])
    assert(rawequal(leaf:parent(), nodes[1]) and rawequal(leaf:grandparent(), root))
end

function cases.allThatACallLinksToIsBusyAndNothingElse()
    local near, middle, far, outside, outsideParent = Node.new(), Node.new(), Node.new(), Node.new(), Node.new()
    near:setParent(middle)
    middle:setParent(far)
    outside:setParent(outsideParent)
    near:onClick(function()
        outsideParent:move(1)
        raises("in use", far.move, far, 1)
        raises("in use", middle.setParent, middle, nil)
        close(far)
    end)
    near:click()
    middle:parent():move(2)
    same({ outsideParent:position(), near:grandparent():position() }, { 1, 2 })
end

function cases.aCallbackGetsAndMayChangeTheScriptsOwnNode()
    local node, kept = Node.new(), nil
    local live = core.liveObjects()
    for _ = 1, 100 do
        node:visit(function(lent)
            kept = lent
            lent:setParent(Node.new())
        end)
    end
    assert(rawequal(kept, node))
    node:visit(function(lent) lent:setParent(nil) end)
    check.collect()
    same(core.liveObjects(), live)
end

check.runLeavingNoObjects(cases)

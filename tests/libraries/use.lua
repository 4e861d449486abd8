-- Loads each library, and does with it what its own first example does.
local check = dofile(arg[0]:match("^(.*[/\\])") .. "../runtime/sfml/check.lua")
local equal, raises = check.equal, check.raises

local b2 = require "box2d"
local world = b2.b2World.new({ 0, -10 })
local definition = b2.b2BodyDef.new()
definition.type = b2.b2BodyType.b2_dynamicBody
local body = world:CreateBody(definition)
local box = b2.b2PolygonShape.new()
box:SetAsBox(1, 1)
body:CreateFixture(box, 1)
world:Step(1 / 60, 6, 2)
assert(world:GetBodyList():GetPosition().y < 0)
assert(not b2.b2OpenDump and not pcall(b2.b2World.new, world))

local pugi = require "pugi"
local document = pugi.xml_document.new()
assert(document:load_string("<a n='3'/>"):toBoolean())
equal(document:child("a"):attribute("n"):as_int(), 3)
equal(document:child("b"):toBoolean(), false)
assert(document:load_string("<list><a/><b/></list>"):toBoolean())
local children = document:child("list"):children()
equal(#children .. children[2]:name(), "2b")
for index, child in pairs(document:child("list")) do equal(child:name(), children[index]:name()) end
equal(#document:child("list"), 2)
document:reset()
assert(not pcall(children[1].name, children[1]))

local json = require "json"
local root = json.Value.new()
assert(json.Reader.new():parse('{"list": [4, 5]}', root))
local list = root:getAt("list")
equal(#list, 2)
equal(list[1]:asInt(), 5)
raises("requires arrayValue", function() return root[0] end)
local element = list[0]
list:swap(json.Value.new(root))
assert(not pcall(element.asInt, element))
assert(json.Value.new_ValueType(json.arrayValue):isArray())

local yaml = require "yaml"
local node = yaml.Load("[a, b, c]")
equal(#node, 3)
equal(tostring(node), "[a, b, c]")
equal(tostring(yaml.LoadAll("a\n---\nb")[2]), "b")
for index, item in pairs(node) do equal(item:Scalar(), ("abc"):sub(index, index)) end
local entry
for _, pair in pairs(yaml.Load("key: value")) do entry = pair.first:Scalar() .. pair.second:Scalar() end
equal(entry, "keyvalue")
local emitter = yaml.Emitter.new()
emitter:shl_EMITTER_MANIP(yaml.Flow):shl_EMITTER_MANIP(yaml.BeginSeq)
;(emitter << 1 << 2):shl_EMITTER_MANIP(yaml.EndSeq)
equal(emitter:c_str(), "[1, 2]")

local bt = require "bullet"
equal(bt.btVector3.new(1, 2, 2):length(), 3.0)
equal(table.concat(bt.btVector3.new(1, 2, 2):toTable(), " "), "1.0 2.0 2.0 0.0")
equal(bt.btMatrix3x3.getIdentity()[2]:z(), 1.0)
equal(bt.btSwapEndian_unsigned_short(1), 256)
local corners = {}
for index, corner in ipairs { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } do
    corners[index] = bt.btVector3.new(table.unpack(corner))
end
local _, planes = bt.btGeometryUtil.getPlaneEquationsFromVertices(corners)
equal(#planes, 4)
assert(bt.btGeometryUtil.isPointInsidePlanes(planes, bt.btVector3.new(0.1, 0.1, 0.1), 0))
assert(not bt.btGeometryUtil.isPointInsidePlanes(planes, bt.btVector3.new(1, 1, 1), 0))
local hull = bt.btConvexHullComputer.new()
hull.faces = { 3, 4 }
hull.faces[2] = 5
equal(table.concat(hull.faces, " "), "3 5")
bt.btSetCustomEnterProfileZoneFunc(bt.btGetCurrentEnterProfileZoneFunc())
assert(not pcall(bt.btSetCustomEnterProfileZoneFunc, bt.btGetCurrentLeaveProfileZoneFunc()))

local glm = require "glm"
local sum = glm.vec3.new(1, 2, 3) + glm.vec3.new(1) * 2
equal(sum.z, 5.0)
equal((glm.mat4x4.new(2) * glm.vec4.new(1, 2, 3, 4))[3], 8.0)

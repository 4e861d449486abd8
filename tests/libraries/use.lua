-- Loads each library, and does with it what its own first example does.
local equal = dofile(arg[0]:match("^(.*[/\\])") .. "../runtime/sfml/check.lua").equal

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
document:reset()
assert(not pcall(children[1].name, children[1]))

local json = require "json"
local root = json.Value.new()
assert(json.Reader.new():parse('{"list": [4, 5]}', root))
local list = root:getAt("list")
equal(#list, 2)
equal(list[1]:asInt(), 5)

local yaml = require "yaml"
local node = yaml.Load("[a, b, c]")
equal(#node, 3)
equal(tostring(node), "[a, b, c]")
equal(tostring(yaml.LoadAll("a\n---\nb")[2]), "b")

local bt = require "bullet"
equal(bt.btVector3.new(1, 2, 2):length(), 3.0)

local glm = require "glm"
local sum = glm.vec3.new(1, 2, 3) + glm.vec3.new(1) * 2
equal(sum.z, 5.0)
equal((glm.mat4x4.new(2) * glm.vec4.new(1, 2, 3, 4))[3], 8.0)

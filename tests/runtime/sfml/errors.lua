-- What an error says: the place, the function, and then the cause.
local check = require("check")
local test, equal = check.test, check.equal
assert(sf.PlaybackDevice.setDeviceToNull())

local function messageOf(code)
    local globals = setmetatable({ shape = sf.CircleShape.new(), vertex = sf.Vertex.new() }, { __index = _G })
    local ok, message = pcall(assert(load(code, "@game.lua", "t", globals)))
    assert(not ok, code)
    return message
end

for code, expected in pairs({
    ["sf.Transform.Identity:translate(1, 2)"] = "sf.Transform.translate: this sf.Transform is read-only",
    ["do local s <close> = shape end shape:move()"] = "sf.Transformable.move: this sf.CircleShape is closed",
    ["shape:setRadius('wide')"] = "sf.CircleShape.setRadius: argument 1: expected number, got string",
    ["sf.CircleShape.setRadius(shape, 'wide')"] = "sf.CircleShape.setRadius: argument 2: expected number, got string",
    ["shape:setPosition()"] = "sf.Transformable.setPosition: takes 1 or 2 arguments, got 0",
    ["shape:getRadius(1)"] = "sf.CircleShape.getRadius: takes 0 arguments, got 1",
    ["shape:setFillColor(0, 0, 300)"] = "sf.Shape.setFillColor: argument 3: 300 is out of range, 0 to 255",
    ["shape.setPosition(1, 2)"] = "sf.Transformable.setPosition: call a method with ':', as in object:setPosition(...); "
        .. "self: expected sf.Transformable, got integer",
    ["shape.getRadius()"] = "sf.CircleShape.getRadius: call a method with ':', as in object:getRadius(...); "
        .. "self: expected an object, got nothing",
    ["sf.CircleShape:new(1)"] = "sf.CircleShape.new: it is no method, so call it with '.', as in sf.CircleShape.new(...)",
    ["shape:move(sf.Vector2i.new())"] = "sf.Transformable.move: argument 1: expected sf.Vector2f, got sf.Vector2i; "
        .. "use sf.Vector2f.new(value)",
    ["sf.Sprite(sf.Texture.new())"] = "sf.Sprite is a class, not a function; use sf.Sprite.new(...)",
    ["sf.Color(1, 2, 3)"] = "sf.Color is a class, not a function; use sf.Color.new(...)",
    ["sf.Shape()"] = "sf.Shape is a class, not a function, and has no constructor",
    ["shape:rotate(90)"] = "sf.Transformable.rotate: argument 1: expected sf.Angle, got integer; "
        .. "use sf.degrees(90) or sf.radians(90)",
    ["sf.sleep(0.5)"] = "sf.sleep: argument 1: expected sf.Time, got number; "
        .. "use sf.seconds(0.5)",
    ["sf.sleep(5)"] = "sf.sleep: argument 1: expected sf.Time, got integer; "
        .. "use sf.seconds(5) or sf.milliseconds(5) or sf.microseconds(5)",
    ["shape:setTextureRect({ 0, { 4, 4 } })"] = "sf.Shape.setTextureRect: argument 1: field 'position': "
        .. "expected sf.Vector2i, got integer",
    ["shape:move({ 1, 2 }, nil)"] = "sf.Transformable.move: argument 2: unexpected nil",
    ["sf.RenderTexture.new():draw(shape, 10, 20)"] = "sf.RenderTarget.draw: argument 2: unexpected integer",
    ["vertex.position = 'here'"] = "sf.Vertex.position: expected sf.Vector2f, got string",
    ["return vertex.position + true"] = "sf.Vector2f.__add: operand 2: expected sf.Vector2f, got boolean",
    ["sf.Keyboard.isKeyPressed(sf.Keyboard.Key.Esc)"] = "sf.Keyboard.isKeyPressed: argument 1: "
        .. "expected sf.Keyboard.Key or sf.Keyboard.Scan, got nil",
}) do
    test(code, function() equal(messageOf("\n" .. code):match("[^\n]*"), "game.lua:2: " .. expected) end)
end

test("the signatures follow, as the script would write them", function()
    equal(messageOf("shape:setScale(2)"):match("\n(.*)"), [[
  accepts sf.Transformable:setScale(factors: sf.Vector2f)
  accepts sf.Transformable:setScale(x: number, y: number)]])
end)

test("a failed load's error has the path", function()
    for _, class in ipairs({ "Image", "Texture", "Font", "SoundBuffer", "Music", "InputSoundFile", "FileInputStream" }) do
        local message = messageOf(("sf.%s.new('assets/absent.dat')"):format(class))
        assert(message:find("^game.lua:1: sf." .. class .. ".new: [^\n]*assets/absent.dat"), message)
    end
end)

test("false comes with the reason, and true alone", function()
    local loaded, reason = sf.Shader.new():loadFromMemory("void main() { oops; }", sf.Shader.Type.Fragment)
    assert(loaded == false and reason:find("compile fragment shader.*oops"), reason)
    loaded, reason = sf.Image.new():loadFromFile("absent.png")
    assert(loaded == false and reason:find("^absent.png: Failed to load image: %a") and not reason:find("oops"), reason)
    equal(table.pack(sf.Texture.new():resize({ 1, 1 })), { true, n = 1 })
    local bytes, why = sf.Image.new():saveToMemory("png")
    assert(bytes == nil and why:find("Failed to save"), why)
end)

test("a shader's file is named with its log", function()
    assert(io.open("broken.frag", "w")):write("void main() { oops; }"):close()
    local _, reason = sf.Shader.new():loadFromFile("broken.frag", sf.Shader.Type.Fragment)
    assert(reason:find("^broken.frag: .*oops"), reason)
end)

check.finish()

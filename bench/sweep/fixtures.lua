-- The receivers and arguments of the sweep, each spelled in Lua and in C++. Both may use `size`.
--
-- Only the classes that have a fixture are swept. None of them reaches a socket, a window or a sound device.

---@class SweepFixture
---@field lua string
---@field cpp string
---@field passed string? How C++ passes it, with `@` for the variable.

local fixtures = {}

---@type table<string, SweepFixture> By the stub's type, or by `name: type` for one parameter.
fixtures.of = {}

---@param key string
---@param lua string
---@param cpp string
---@param passed string?
local function add(key, lua, cpp, passed)
    fixtures.of[key] = { lua = lua, cpp = cpp, passed = passed }
end

--- The C++ name of a class or an enum of the stub.
---@param type string
---@return string
function fixtures.cppName(type)
    return (type:gsub("[._]", "::"):gsub("Scan$", "Scancode"):gsub("^sf::(Mat%d)", "sf::Glsl::%1"))
end

--- An object whose constructor takes the same arguments in both languages.
---@param type string
---@param arguments string
local function construct(type, arguments)
    add(type, ("%s.new(%s)"):format(type, arguments), ("%s(%s)"):format(fixtures.cppName(type), arguments))
end

fixtures.prelude = [[
    assert(sf.PlaybackDevice.setDeviceToNull())
    font, texture = sf.Font.new((...)), sf.Texture.new({ 4, 4 })
    function list(size, value) local all = {} for i = 1, size do all[i] = value end return all end
    function packet(size) local made = sf.Packet.new() made:append(("a"):rep(size)) return made end
    function vertexBuffer(size) local made = sf.VertexBuffer.new() assert(made:create(size)) return made end
    function soundBuffer(size) return sf.SoundBuffer.new(list(size, 7), 1, 44100, { sf.SoundChannel.Mono }) end
]]

fixtures.cppPrelude = [[
const sf::Font& font() { static const auto* made = new sf::Font(BENCH_FONT); return *made; }
const sf::Texture& texture() { static const auto* made = new sf::Texture(sf::Vector2u(4, 4)); return *made; }
sf::Vector2u frame(std::size_t size) { return {4, static_cast<unsigned>(size / 16)}; }
sf::SoundBuffer soundBuffer(std::size_t size) {
    return {std::vector<std::int16_t>(size, 7).data(), size, 1, 44100, {sf::SoundChannel::Mono}};
}
const sf::SoundBuffer& silence() { static const auto* made = new sf::SoundBuffer(soundBuffer(64)); return *made; }
sf::VertexBuffer vertexBuffer(std::size_t size) { sf::VertexBuffer made; keep(made.create(size)); return made; }
sf::Packet packet(std::size_t size) { sf::Packet made; made.append(std::string(size, 'a').data(), size); return made; }
]]

--- Functions that use files, the network or the clock, that need data in some format, or that must come in pairs.
fixtures.leftOut = {
    "File", "Stream", "Memory", "%.resolve$", "%.get%a+Address$", "%.sleep$", "%.bind$", "%.play$", "GLStates$",
}

--- Tables of functions that have no receiver.
fixtures.namespaces = { ["sf"] = true, ["sf.String"] = true, ["sf.Listener"] = true }

--- The class on whose objects the methods of a base run.
fixtures.standIns = {
    ["sf.Drawable"] = "sf.Sprite",
    ["sf.RenderTarget"] = "sf.RenderTexture",
    ["sf.Shape"] = "sf.RectangleShape",
    ["sf.SoundSource"] = "sf.Sound",
}

add("boolean", "true", "true")
add("integer", "1", "1")
add("number", "0.5", "0.5f")
add("sampleRate: integer", "44100", "44100")
add("characterSize: integer", "16", "16")
add("string|number", '("a"):rep(size)', "std::string(size, 'a')")
for _, name in ipairs({ "string", "text" }) do
    add(name .. ": string|number", '("a"):rep(size)', "sf::String(std::string(size, 'a'))")
end
add("pixels: string|number[]", "list(size, 7)", "std::vector<std::uint8_t>(size, 7)", "@.data()")
add("samples: string|number[]", "list(size, 7)", "std::vector<std::int16_t>(size, 7)", "@.data(), @.size()")
add("data: string|integer[]", '("a"):rep(size)', "std::string(size, 'a')", "@.data(), @.size()")
add("string|number[]", "list(size, 7)", "std::vector<float>(size, 7)", "@.data(), @.size()")
add("sf.Vertex[]", "list(size, sf.Vertex.new())", "std::vector<sf::Vertex>(size)", "@.data(), @.size()")
add("sf.SoundChannel[]", "{ sf.SoundChannel.Mono }", "std::vector{sf::SoundChannel::Mono}")
add("size: sf.Vector2u", "sf.Vector2u.new(4, size // 16)", "frame(size)")
add("dest: sf.Vector2u", "sf.Vector2u.new(0, 0)", "sf::Vector2u()")

for _, suffix in ipairs({ "2f", "2i", "2u" }) do
    construct("sf.Vector" .. suffix, "2, 3")
end
construct("sf.Vector3f", "1, 2, 3")
construct("sf.Vector3i", "1, 2, 3")
construct("sf.Color", "1, 2, 3")
construct("sf.IpAddress", "127, 0, 0, 1")
construct("sf.StencilValue", "1")
construct("sf.CircleShape", "8")
construct("sf.ConvexShape", "4")
for name in ([[
    BlendMode Clock ContextSettings Glyph Http.Request Http.Response RectangleShape RenderStates StencilMode Transform
    Transformable Vertex VideoMode View Event_Closed Event_FocusGained Event_FocusLost Event_JoystickButtonPressed
    Event_JoystickButtonReleased Event_JoystickConnected Event_JoystickDisconnected Event_JoystickMoved Event_KeyPressed
    Event_KeyReleased Event_MouseButtonPressed Event_MouseButtonReleased Event_MouseEntered Event_MouseLeft
    Event_MouseMoved Event_MouseMovedRaw Event_MouseWheelScrolled Event_Resized Event_SensorChanged Event_TextEntered
    Event_TouchBegan Event_TouchEnded Event_TouchMoved
]]):gmatch("%S+") do
    construct("sf." .. name, "")
end
add("sf.Angle", "sf.degrees(30)", "sf::degrees(30)")
add("sf.Time", "sf.seconds(1)", "sf::seconds(1)")
add("sf.FloatRect", "sf.FloatRect.new({ 0, 0 }, { 1, 1 })", "sf::FloatRect({0, 0}, {1, 1})")
add("sf.IntRect", "sf.IntRect.new({ 0, 0 }, { 2, 2 })", "sf::IntRect({0, 0}, {2, 2})")
add("sf.Mat3", "sf.Mat3.new(sf.Transform.new())", "sf::Glsl::Mat3(sf::Transform())")
add("sf.Mat4", "sf.Mat4.new(sf.Transform.new())", "sf::Glsl::Mat4(sf::Transform())")
add("sf.Event", "sf.Event.new(sf.Event_KeyPressed.new())", "sf::Event(sf::Event::KeyPressed())")
add("sf.Font", "sf.Font.new(font)", "sf::Font(font())")
add("sf.Image", "sf.Image.new({ 4, size // 16 })", "sf::Image(frame(size))")
add("sf.Texture", "sf.Texture.new({ 4, size // 16 })", "sf::Texture(frame(size))")
add("sf.Texture|nil", "texture", "&texture()")
add("sf.RenderTexture", "sf.RenderTexture.new({ 8, 8 })", "sf::RenderTexture({8, 8})")
add("sf.Sprite", "sf.Sprite.new(texture)", "sf::Sprite(texture())")
add("sf.Text", 'sf.Text.new(font, ("a"):rep(size))', "sf::Text(font(), std::string(size, 'a'))")
add(
    "sf.VertexArray",
    "sf.VertexArray.new(sf.PrimitiveType.Points, size)",
    "sf::VertexArray(sf::PrimitiveType::Points, size)"
)
add("sf.VertexBuffer", "vertexBuffer(size)", "vertexBuffer(size)")
add("sf.Packet", "packet(size)", "packet(size)")
add("sf.SoundBuffer", "soundBuffer(size)", "soundBuffer(size)")
add("sf.Sound", "sf.Sound.new(soundBuffer(64))", "sf::Sound(silence())")

return fixtures

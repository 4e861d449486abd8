-- Packets, down to their bytes.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises

-- The suffix, a value, its bytes, and the names that `>>` knows it by.
-- SFML sends each wchar_t, and on Windows those are UTF-16.
local wideBytes = check.isWindows and string.pack(">I4I4I4I4I4", 4, 0xE9, 0x4E2D, 0xD83D, 0xDE00)
    or string.pack(">I4I4I4I4", 3, 0xE9, 0x4E2D, 0x1F600)

local forms = {
    { "Bool", true, "\1", "bool boolean" },
    { "Int8", -128, "\128", "int8" },
    { "UInt8", 255, "\255", "uint8" },
    { "Int16", -2, "\255\254", "int16" },
    { "UInt16", 0xFFFE, "\255\254", "uint16" },
    { "Int32", -2, "\255\255\255\254", "int32 int integer" },
    { "UInt32", 0xFFFFFFFE, "\255\255\255\254", "uint32 uint" },
    { "Int64", math.mininteger, "\128\0\0\0\0\0\0\0", "int64" },
    { "UInt64", math.maxinteger, "\127\255\255\255\255\255\255\255", "uint64" },
    { "Float", 1.5, string.pack("f", 1.5), "float" },
    { "Double", 0.1, string.pack("d", 0.1), "double number" },
    { "String", "a\0\255", "\0\0\0\3a\0\255", "string std::string" },
    { "WideString", "é中😀", wideBytes, "wstring wideString" },
    { "SfString", "é😀", string.pack(">I4I4I4", 2, 0xE9, 0x1F600), "sfString sf::String" },
}
for _, form in ipairs(forms) do
    local suffix, value, bytes, names = table.unpack(form)
    test(suffix, function()
        local packet = sf.Packet.new()
        packet["write" .. suffix](packet, value)
        equal(packet:getDataAsString(), bytes)
        for name in names:gmatch("%S+") do
            local copy = sf.Packet.new(packet)
            equal(table.pack(copy >> name, copy:endOfPacket(), copy >> name), table.pack(value, true, nil))
        end
        equal(packet["read" .. suffix](packet), value)
        assert(packet:endOfPacket() and packet:isValid())
    end)
end

test("writes chain", function()
    local packet = sf.Packet.new():writeUInt8(1):writeUInt16(2)
    equal({ packet:getData(), packet:getDataSize() }, { { 1, 0, 2 }, 3 })
end)

test("<< writes by type, never by value", function()
    local packet = sf.Packet.new() << 1 << 1.0 << true << "x"
    equal(packet:getDataAsString(), "\0\0\0\1" .. string.pack("d", 1) .. "\1\0\0\0\1x")
    raises("Packet", function() return packet << (1 << 40) end)
end)

test("a failed read shows", function()
    local packet = sf.Packet.new()
    packet:append("\0\1")
    equal(packet:readInt32(), nil)
    equal(packet:isValid(), false)
    packet:clear()
    equal(packet:isValid(), true)
    raises("'no such type' is not one of bool, ", function() return packet >> "no such type" end)
end)

test("an unsigned value beyond Lua's integers keeps its bits", function()
    local bytes = "\255\255\255\255\255\255\255\1"
    local packet = sf.Packet.new()
    packet:append(bytes)
    local id = packet:readUInt64()
    equal(id, (string.unpack(">I8", bytes)))
    equal(sf.Packet.new():writeUInt64(id):getDataAsString(), bytes)
    equal(packet:writeUInt64(id) >> "uint64", id)
    equal(packet:writeUInt64(2.0 ^ 63) >> "uint64", math.mininteger)
    check.raises("not an unsigned integer", packet.writeUInt64, packet, 2.0 ^ 64)
end)

test("sizes, counts and indices refuse negatives", function()
    local stream, file, attributes = sf.MemoryInputStream.new("ab"), sf.InputSoundFile.new(), sf.Sftp.Attributes.new()
    check.raises("out of range", stream.seek, stream, -1)
    check.raises("out of range", file.seek, file, -1)
    check.raises("out of range", file.read, file, -1)
    check.raises("out of range", function() attributes.size = -1 end)
    attributes.userId = -1
    equal(attributes.userId, -1)
    local function minusOne() return -1 end
    local broken = sf.LuaInputStream.new({ read = minusOne, seek = minusOne, tell = minusOne, getSize = minusOne })
    check.raises("out of range", broken.getSize, broken)
end)

check.finish()

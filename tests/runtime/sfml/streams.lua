-- Input streams.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises

local path, content = "stream é中😀.bin", "ab\0\255cd"
assert(io.open(path, "wb")):write(content):close()

local openers = {
    file = function() return sf.FileInputStream.new(path) end,
    string = function() return sf.MemoryInputStream.new(content) end,
    table = function() return sf.MemoryInputStream.new({ content:byte(1, -1) }) end,
}
for name, open in pairs(openers) do
    test("a stream from a " .. name, function()
        local stream <close> = open()
        collectgarbage()
        equal(stream:getSize(), 6)
        equal({ stream:read(2) }, { 2, { 97, 98 } })
        equal({ stream:readAsString(100) }, { 4, "\0\255cd" })
        equal({ stream:tell(), stream:read(1) }, { 6, 0, {} })
        equal({ stream:seek(3), sf.InputStream.read(stream, 1) }, { 3, 1, { 255 } })
    end)
end

test("a stream that is not open", function()
    local stream = sf.FileInputStream.new()
    equal(stream:open("absent.bin"), false)
    equal(table.pack(stream:read(4)), table.pack(nil, {}))
    equal(stream:getSize(), nil)
    raises("Failed to open", sf.FileInputStream.new, "absent.bin")
end)

test("a memory stream copies its table", function()
    local bytes = { 1, 2 }
    local stream = sf.MemoryInputStream.new(bytes)
    bytes[1] = 9
    equal({ stream:read(2) }, { 2, { 1, 2 } })
    raises("MemoryInputStream", sf.MemoryInputStream.new, { 1, 256 })
end)

assert(os.remove(path))
check.finish()

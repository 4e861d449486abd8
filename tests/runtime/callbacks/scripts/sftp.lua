local support = require("support")
local test, raises = support.test, support.raises

local function connect()
    local sftp = sf.Sftp.new()
    assert(sftp:connect(sf.IpAddress.LocalHost, math.tointeger(argument)):isOk())
    assert(sftp:login("tester", "secret"):isOk())
    return sftp
end

local sftp = connect()
local pieces = {}
for i = 1, 50000 do pieces[i] = ("<I4"):pack(i) end
local content = table.concat(pieces)

test("a file goes up and comes down unchanged", function()
    local sent = 0
    assert(sftp:upload("/file", function(capacity)
        if sent >= #content then return nil end
        sent = sent + capacity
        return content:sub(sent - capacity + 1, sent)
    end):isOk())

    local received = {}
    assert(sftp:download("/file", function(data, size)
        received[#received + 1] = data
        return #data == size
    end):isOk())
    assert(#received > 1 and table.concat(received) == content)
end)

test("false stops a download", function()
    local calls = 0
    sftp:download("/file", function()
        calls = calls + 1
        return false
    end)
    assert(calls == 1)
end)

test("an upload loses no bytes", function()
    assert(sftp:upload("/last", function() return { keepGoing = false, data = "the end" } end):isOk())
    assert(sftp:getAttributes("/last"):getAttributes().size == 7)
    raises("but the capacity is", sftp.upload, sftp, "/other", function(capacity) return ("x"):rep(capacity + 1) end)
end)

test("errors reach the script, and the connection stays usable", function()
    raises("broken", sftp.download, sftp, "/file", function() error("broken") end)
    raises("broken", sftp.upload, sftp, "/other", function() error("broken") end)
    raises("in use", sftp.download, sftp, "/file", function() sftp:disconnect() end)
    raises("got nil", sftp.download, sftp, "/file", nil)
    raises("got nil", sftp.upload, sftp, "/file", nil)
    assert(sftp:getAttributes("/file"):getAttributes().size == #content)
end)

test("closing the connection from a callback waits for the transfer", function()
    local size = 0
    assert(sftp:download("/file", function(data)
        local _ <close> = sftp
        size = size + #data
        return true
    end):isOk())
    assert(size == #content)
end)

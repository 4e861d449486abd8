-- Writes what it has seen to a file, which is all that it shares with the script.
local report, ending = ...
assert(require("support").wave and not isScriptsState)
if ending == "raise" then error("broken") end
if ending == "number" then return 1 end
if ending == "draw" then sf.RenderTexture.new({ 1, 1 }) end
if ending == "draw later" then return require("support").watching(type), sf.Context.new end
if ending == "pass" then return require("support").watching(type) end

if ending == "receive" then
    -- A block writes what was received last.
    local received
    local function writeReceived()
        if received then assert(io.open(report, "w")):write(received):close() end
        received = nil
    end
    return require("support").watching(writeReceived), function(count, gap, more)
        received = ("%s %s %s %s %s"):format(count, gap, more.word, more.levels[1], more.levels[2])
    end
end

if ending == "count" then
    -- Finalized when the VM closes.
    witness = setmetatable({}, { __gc = function() assert(io.open(report, "a")):write("x"):close() end })
    return require("support").watching(type)
end

if ending == "close" or ending == "drop" then
    local socket = sf.UdpSocket.new()
    assert(socket:bind(0, sf.IpAddress.LocalHost) == sf.Socket.Status.Done)
    assert(io.open(report, "w")):write(socket:getLocalPort()):close()
    return require("support").watching(function()
        local _ <close> = ending == "close" and socket or nil
        socket = nil
    end)
end

local blocks, mostKilobytes = 0, 0
return function(input, count)
    blocks = blocks + 1
    for _ = 1, 80 do local _ = table.create(100) end
    mostKilobytes = math.max(mostKilobytes, collectgarbage("count"))
    if blocks == 300 then
        local file <close> = assert(io.open(report, "w"))
        file:write(mostKilobytes)
    end
    return { inputFrameCount = count, outputFrameCount = count, outputFrames = input }
end

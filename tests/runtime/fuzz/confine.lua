-- Keeps random calls inside the process: no name is resolved, every address is a loopback socket that this file opened,
-- no sound device is touched, and nothing waits for long. Paths need no care, since no generated string has a slash.
local confine = {}

local random = math.random
local loopback = sf.IpAddress.LocalHost
local done = sf.Socket.Status.Done

local function listen()
    local listener = sf.TcpListener.new()
    assert(listener:listen(0, loopback) == done)
    return listener
end

local function connectedPair(listener)
    local client = sf.TcpSocket.new()
    assert(client:connect(loopback, listener:getLocalPort()) == done)
    local status, server = listener:accept()
    assert(status == done)
    return client, server
end

-- The fuzzer never gets these, so it cannot close them and free their ports.
local pairing, sink, mailbox = listen(), listen(), sf.UdpSocket.new()
assert(mailbox:bind(0, loopback) == done)
sink:setBlocking(false)

-- A port that stays ours, through a connection, but refuses new ones.
local refusingPort
do
    local listener <close> = listen()
    refusingPort = listener:getLocalPort()
    confine.holdsPort = { connectedPair(listener) }
end

function confine.connectedPair()
    return connectedPair(pairing)
end

local function moment()
    return sf.microseconds(random(1, 900))
end

local function unblocked(socket)
    pcall(sf.Socket.setBlocking, socket, false)
    return socket
end

local function keep(...)
    return ...
end

local function withoutBlocking(self, ...)
    return unblocked(self), ...
end

local function onLoopback(self)
    return self, 0, loopback
end

local lent = setmetatable({}, { __mode = "k" })

-- By pattern, the first match wins: a function that gives the arguments to use, or false to leave the call out.
local rules = {
    { "^sf.Dns%.", false },
    { "^sf.IpAddress.resolve$", false },
    { "^sf.IpAddress.get%a+Address$", false },
    { "^sf.IpAddress%.", keep },
    { "^sf.Http.new$", function() end },
    { "^sf.Http.setHost$", function(self) return self, "127.0.0.1", refusingPort end },
    { "^sf.Http.sendRequest$", function(self, request) return self, request, moment() end },
    { "^sf.S?[Ff]tp.connect$", function(self) return self, loopback, refusingPort, moment() end },
    -- Neither is ever connected.
    { "^sf.S?[Ff]tp%.", keep },
    { "^sf.TcpListener.listen$", onLoopback },
    { "^sf.UdpSocket.bind$", onLoopback },
    {
        "^sf.TcpSocket.connect$",
        function(self)
            sink:accept()
            return unblocked(self), loopback, random(2) == 1 and sink:getLocalPort() or refusingPort, moment()
        end,
    },
    {
        "^sf.UdpSocket.send$",
        function(self, payload)
            local _, port = pcall(sf.UdpSocket.getLocalPort, self)
            if port == 0 then
                pcall(sf.UdpSocket.bind, self, 0, loopback)
            end
            local isBound = math.type(port) == "integer" and port ~= 0
            return unblocked(self), payload, loopback, isBound and port or mailbox:getLocalPort()
        end,
    },
    { "^sf.%a%apSocket.new$", keep },
    { "^sf.TcpListener.new$", keep },
    { "^sf.%a%apSocket%.", withoutBlocking },
    { "^sf.TcpListener%.", withoutBlocking },
    { "^sf.SocketSelector.wait$", function(self) return self, moment() end },

    { "Recorder", false },
    { "^sf.PlaybackDevice.setDeviceToNull$", keep },
    { "^sf.PlaybackDevice.setNotificationCallback$", keep },
    { "^sf.PlaybackDevice.getDevice", keep },
    { "^sf.PlaybackDevice%.", false },

    { "^sf.sleep$", function() return sf.microseconds(random(-500, 2000)) end },
    { "%.waitEvent$", function(self) return self, moment() end },
    { "%.setFramerateLimit$", function(self) return self, random(0, 1) * 5000 end },
    -- A forged handle is outside the promise.
    { "^sf.WindowHandle.new$", function() end },
    { "^sf.WindowHandle.fromInteger$", false },
    -- setVisible waits for an event. A window made from this one's handle may take it, and a covered window gets none.
    {
        "^sf.WindowBase.getNativeHandle$",
        function(self, ...)
            lent[type(self) == "userdata" and self or lent] = true
            return self, ...
        end,
    },
    { "%.setVisible$", function(self) return not lent[self] and self or nil, false end },
}

--- What to pass the arguments of a function through, or false. One that may name a peer must have a rule.
function confine.ruleFor(entry)
    for _, rule in ipairs(rules) do
        if entry.path:find(rule[1]) then
            for _, parameter in ipairs(entry.parameters) do
                local isPeer = parameter.type:find("sf.IpAddress", 1, true) and entry.owner ~= "sf.IpAddress"
                assert(not (isPeer and (rule[2] == keep or rule[2] == withoutBlocking)), entry.path .. " is not confined")
            end
            return rule[2]
        end
    end
    for _, parameter in ipairs(entry.parameters) do
        local isPeer = parameter.type:find("sf.IpAddress", 1, true) or parameter.name:find("^host")
        assert(not isPeer, entry.path .. " is not confined")
    end
    return keep
end

return confine

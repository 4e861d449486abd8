-- Sockets, talking only to each other on the loopback address.
local check = require("check")
local test, equal = check.test, check.equal
local Status, loopback = sf.Socket.Status, sf.IpAddress.LocalHost

local function connected()
    local listener <close> = sf.TcpListener.new()
    equal(listener:listen(sf.Socket.AnyPort, loopback), Status.Done)
    local client = sf.TcpSocket.new()
    equal(client:connect(loopback, listener:getLocalPort(), sf.seconds(30)), Status.Done)
    local status, server = listener:accept()
    equal(status, Status.Done)
    return client, server
end

local function bound()
    local socket = sf.UdpSocket.new()
    equal(socket:bind(sf.Socket.AnyPort, loopback), Status.Done)
    return socket
end

test("addresses", function()
    equal(sf.IpAddress.fromString("127.0.0.1"), loopback)
    equal(sf.IpAddress.fromString("300.1"), nil)
    equal({ loopback:toString(), loopback:toInteger(), loopback:isV4() }, { "127.0.0.1", 0x7F000001, true })
    equal(sf.IpAddress.LocalHostV6:toString(), "::1")
end)

test("bytes over TCP", function()
    local client, server = connected()
    equal({ server:getRemoteAddress(), server:getRemotePort() }, { loopback, client:getLocalPort() })
    equal({ client:send("a\0b") }, { Status.Done, 3 })
    equal({ server:receive(16) }, { Status.Done, { 97, 0, 98 }, 3 })
    equal({ server:send({ 255, 0 }) }, { Status.Done, 2 })
    equal({ client:receiveAsString(16) }, { Status.Done, "\255\0", 2 })
    client:disconnect()
    equal({ server:receive(16) }, { Status.Disconnected, {}, 0 })
    equal(client:getRemoteAddress(), nil)
end)

test("a packet over TCP", function()
    local client, server = connected()
    equal({ client:send(sf.Packet.new():writeString("é中"):writeInt16(-5)) }, { Status.Done })
    local status, packet = server:receive()
    equal({ status, packet:readString(), packet:readInt16() }, { Status.Done, "é中", -5 })
end)

test("bytes and a packet over UDP", function()
    local sender, receiver = bound(), bound()
    local port = receiver:getLocalPort()
    equal(sender:send("\1\2", loopback, port), Status.Done)
    equal({ receiver:receive(16) }, { Status.Done, { 1, 2 }, 2, loopback, sender:getLocalPort() })
    equal(sender:send({ 3 }, loopback, port), Status.Done)
    equal({ receiver:receiveAsString(16) }, { Status.Done, "\3", 1, loopback, sender:getLocalPort() })
    equal(sender:send(sf.Packet.new():writeDouble(0.1), loopback, port), Status.Done)
    local status, packet, address, from = receiver:receive()
    equal({ status, packet:readDouble(), address, from }, { Status.Done, 0.1, loopback, sender:getLocalPort() })
end)

test("a socket that does not block", function()
    local socket = bound()
    socket:setBlocking(false)
    equal(table.pack(socket:receive(16)), table.pack(Status.NotReady, {}, 0, nil, 0))
end)

test("a selector finds the socket that is ready", function()
    local sender, quiet, busy = bound(), bound(), bound()
    local selector = sf.SocketSelector.new()
    selector:add(quiet)
    selector:add(busy)
    equal(selector:wait(sf.milliseconds(1)), false)
    equal(sender:send("x", loopback, busy:getLocalPort()), Status.Done)
    equal({ selector:wait(sf.seconds(30)), selector:isReady(quiet), selector:isReady(busy) }, { true, false, true })
end)

check.finish()

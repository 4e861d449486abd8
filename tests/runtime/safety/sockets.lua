local check = require("check")
local Status, loopback = sf.Socket.Status, sf.IpAddress.LocalHost

local function connectedPair()
    local listener <close>, client = sf.TcpListener.new(), sf.TcpSocket.new()
    check.equal(listener:listen(0, loopback), Status.Done)
    check.equal(client:connect(loopback, listener:getLocalPort()), Status.Done)
    return client, select(2, listener:accept())
end

check.test("<close> releases at once, or as soon as the last user is gone", function()
    local other, selector = sf.UdpSocket.new(), sf.SocketSelector.new()
    local port
    do
        local socket <close> = sf.UdpSocket.new()
        check.equal(socket:bind(0, loopback), Status.Done)
        port = socket:getLocalPort()
        assert(selector:add(socket))
    end
    check.equal(other:bind(port, loopback), Status.Error)
    selector:clear()
    check.equal(other:bind(port, loopback), Status.Done)
end)

check.test("a dropped socket does not hold its port", function()
    for class, take in pairs({ [sf.TcpListener] = "listen", [sf.UdpSocket] = "bind" }) do
        local socket = class.new()
        check.equal(socket[take](socket, 0, loopback), Status.Done)
        local port = socket:getLocalPort()
        socket = class.new()
        check.equal(socket[take](socket, port, loopback), Status.Done)
    end
end)

check.test("a selector stays right while ready sockets leave it", function()
    local selector, servers, clients, called = sf.SocketSelector.new(), {}, {}, {}
    for index = 1, 3 do
        clients[index], servers[index] = connectedPair()
        assert(selector:add(servers[index], function() called[#called + 1] = index end))
        clients[index]:send("x")
    end
    check.await("data", function()
        return selector:wait(sf.seconds(1)) and selector:isReady(servers[1]) and selector:isReady(servers[2])
            and selector:isReady(servers[3])
    end)
    selector:remove(servers[1])
    check.equal({ selector:isReady(servers[1]), selector:isReady(servers[2]) }, { false, true })
    servers[2]:disconnect()
    selector:remove(servers[2])
    selector:dispatchReadyCallbacks()
    check.equal(called, { 3 })
    selector:clear()
    check.equal(selector:isReady(servers[3]), false)
end)

check.test("a pass that removes sockets neither waits again nor builds the selector anew", function()
    local selector, servers, clients = sf.SocketSelector.new(), {}, {}
    for index = 1, 4 do
        clients[index], servers[index] = connectedPair()
        assert(selector:add(servers[index]))
    end
    clients[3]:send("x")
    assert(selector:wait(sf.seconds(60)))
    -- Any further wait would find this one too.
    clients[4]:send("x")
    local witness = sf.SocketSelector.new()
    assert(witness:add(servers[4]) and witness:wait(sf.seconds(60)))

    local function readiness()
        local ready = {}
        for index, server in ipairs(servers) do
            ready[index] = selector:isReady(server)
        end
        return ready
    end
    assert(selector:remove(servers[1]))
    check.equal(readiness(), { false, false, true, false })
    servers[2]:disconnect()
    assert(selector:remove(servers[2]))
    check.equal(readiness(), { false, false, true, false })
    assert(selector:wait(sf.seconds(60)))
    check.equal(readiness(), { false, false, true, true })

    selector = sf.SocketSelector.new(selector)
    assert(selector:wait(sf.seconds(60)) and selector:remove(servers[3]))
    check.equal(readiness(), { false, false, false, true })

    -- A copy must not wait again either.
    assert(selector:add(servers[3]) and selector:add(servers[1]))
    selector = sf.SocketSelector.new(selector)
    assert(selector:wait(sf.seconds(60)))
    clients[1]:send("x")
    assert(witness:remove(servers[4]) and witness:add(servers[1]) and witness:wait(sf.seconds(60)))
    assert(selector:remove(servers[3]))
    check.equal(readiness(), { false, false, false, true })
end)

check.test("a packet that was half sent can be cleared and sent again", function()
    local client, server = connectedPair()
    local packet = sf.Packet.new()
    client:setBlocking(false)
    packet:append(("x"):rep(32 << 20))
    check.equal(client:send(packet), Status.Partial)
    packet:clear()
    client, server = connectedPair()
    check.equal(client:send(packet << 7), Status.Done)
    check.equal(select(2, server:receive()) >> "int", 7)
end)

check.test("a socket refuses data until its TLS handshake is complete", function()
    local client, server <close> = connectedPair()
    client:setBlocking(false)
    check.raises("a certificate", client.setupTlsClient, client, "localhost", {})
    check.equal(client:setupTlsClient("localhost", false), sf.TcpSocket.TlsStatus.HandshakeStarted)
    check.raises("handshake", client.send, client, "x")
    client:disconnect()
    assert(client:send("x") ~= Status.Done and server)
end)

check.finish()

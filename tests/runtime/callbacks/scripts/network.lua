local support = require("support")
local test, raises = support.test, support.raises

local here, done = sf.IpAddress.LocalHost, sf.Socket.Status.Done

local function boundSocket()
    local socket = sf.UdpSocket.new()
    assert(socket:bind(0, here) == done)
    return socket
end

local function readySelector(...)
    local selector, socket = sf.SocketSelector.new(), boundSocket()
    assert(selector:add(socket, ...))
    assert(socket:send("ping", here, socket:getLocalPort()) == done and selector:wait(sf.seconds(60)))
    return selector, socket
end

test("a ready callback gets the readiness and can use its socket", function()
    local selector, socket, received
    selector, socket = readySelector(function(readiness)
        assert(readiness == sf.SocketSelector.Receive)
        received = select(2, socket:receiveAsString(16))
    end)
    collectgarbage()
    selector:dispatchReadyCallbacks()
    assert(received == "ping")
end)

test("SFML's own forms of add remain, and nil is no callback", function()
    local seen
    readySelector(sf.SocketSelector.Send, function(readiness) seen = readiness end):dispatchReadyCallbacks()
    assert(seen == sf.SocketSelector.Send)
    local selector, socket = readySelector()
    selector:dispatchReadyCallbacks()
    assert(selector:add(socket, nil) and selector:add(socket, sf.SocketSelector.Receive, nil))
    selector:dispatchReadyCallbacks()
end)

test("a ready callback cannot change its selector, but may close it and its socket", function()
    local selector, socket
    selector, socket = readySelector(function() selector:remove(socket) end)
    raises("in use", selector.dispatchReadyCallbacks, selector)
    selector, socket = readySelector(function()
        local _ <close> = selector
        do local _ <close> = socket end
        collectgarbage()
    end)
    selector:dispatchReadyCallbacks()
    raises("is closed", selector.clear, selector)
end)

test("a predicate is asked while a call waits, and its error reaches the script", function()
    local silent = sf.TcpListener.new()
    assert(silent:listen(0, here) == done)
    local function connect(timeout) return sf.Sftp.new():connect(here, silent:getLocalPort(), timeout) end
    local calls = 0
    local thrice = sf.TimeoutWithPredicate.new(function()
        calls = calls + 1
        return calls < 3
    end, sf.milliseconds(1))
    collectgarbage()
    assert(connect(thrice):getValue() == sf.Sftp.Result.Value.Timeout and calls >= 3)
    raises("broken", connect, function() error("broken") end)
    raises("got nil", sf.TimeoutWithPredicate.new, nil)
end)

-- Each call can end only through what the effect does, or its timeout.
test("effects run during blocking calls", function()
    local sound <close>, action = support.playingSound(), nil
    sound:setEffectProcessor(support.watching(function()
        local now = action
        action = nil
        if now then now() end
    end))

    local socket, listener, client = boundSocket(), sf.TcpListener.new(), sf.TcpSocket.new()
    local port = socket:getLocalPort()
    local function wake() boundSocket():send("wake", here, port) end
    action = wake
    assert(socket:receive(16) == done)
    local selector = sf.SocketSelector.new()
    selector:add(socket)
    action = wake
    assert(selector:wait(sf.seconds(60)))

    assert(listener:listen(0, here) == done)
    port = listener:getLocalPort()
    action = function() client:connect(here, port) end
    local _, server = listener:accept()
    action = function() client:send("wake") end
    assert(server:receive(16) == done)

    local function answerWith(text)
        action = function()
            server = select(2, listener:accept())
            server:send(text)
        end
    end
    answerWith("220 ready\r\n")
    local ftp = sf.Ftp.new()
    assert(ftp:connect(here, port):isOk())
    action = function() server:send("221 bye\r\n221 bye\r\n") end
    assert(ftp:disconnect():isOk())

    action = function()
        server = select(2, listener:accept())
        server:receive(4096)
        server:send("HTTP/1.0 200 OK\r\n\r\nhello")
        server:disconnect()
    end
    assert(sf.Http.new("127.0.0.1", port):sendRequest(sf.Http.Request.new("/")):getBody() == "hello")
end)

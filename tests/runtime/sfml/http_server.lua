-- Prints its port, then answers one HTTP request with that request's own text.
local listener, selector = sf.TcpListener.new(), sf.SocketSelector.new()
assert(listener:listen(sf.Socket.AnyPort, sf.IpAddress.LocalHost) == sf.Socket.Status.Done)
print(listener:getLocalPort())
io.stdout:flush()

selector:add(listener)
assert(selector:wait(sf.seconds(60)), "no client came")
local _, client = listener:accept()

local request = ""
repeat
    local status, text = client:receiveAsString(4096)
    assert(status == sf.Socket.Status.Done)
    request = request .. text
    local body = request:match("\r\n\r\n(.*)")
until body and #body >= tonumber(request:lower():match("content%-length: (%d+)"))
client:send("HTTP/1.1 201 Created\r\nX-Answer: 42\r\n\r\n" .. request)

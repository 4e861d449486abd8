-- A client and a server in one script, over TCP and then UDP: luasf run examples/tour/sockets.lua
local Done, here = sf.Socket.Status.Done, sf.IpAddress.LocalHost

local listener <close> = sf.TcpListener.new()
assert(listener:listen(sf.TcpListener.AnyPort, here) == Done, "cannot listen")
local client <close> = sf.TcpSocket.new()
assert(client:connect(here, listener:getLocalPort(), sf.seconds(5)) == Done, "cannot connect")
local accepted, server <close> = listener:accept()
assert(accepted == Done, "cannot accept")

-- A packet arrives whole, however TCP cuts it.
assert(client:send(sf.Packet.new():writeString("square"):writeInt32(12)) == Done)
local received, question = server:receive()
assert(received == Done)
local verb, number = question:readString(), assert(question:readInt32())
assert(server:send(sf.Packet.new():writeInt32(number * number)) == Done)
local answered, answer = client:receive()
assert(answered == Done)
print(("TCP: the %s of %d is %d"):format(verb, number, answer:readInt32()))

-- A datagram may be lost, so a selector limits the wait.
local sender <close>, receiver = sf.UdpSocket.new(), sf.UdpSocket.new()
assert(receiver:bind(sf.UdpSocket.AnyPort, here) == Done, "cannot bind")
assert(sender:send("ping", here, receiver:getLocalPort()) == Done)
local selector = sf.SocketSelector.new()
assert(selector:add(receiver))
assert(selector:wait(sf.seconds(5)), "nothing arrived")
local _, text, _, address = receiver:receiveAsString(64)
print(("UDP: %s from %s"):format(text, address))

-- A request to a server of our own. The arguments are the command that starts it.
local check = require("check")
local test, equal = check.test, check.equal

local words = {}
for index, word in ipairs(arg) do
    words[index] = check.isWindows and '"' .. word:gsub("/", "\\") .. '"' or "'" .. word:gsub("'", [['\'']]) .. "'"
end
-- cmd.exe drops the first and the last quote of a command.
local command = (check.isWindows and '"%s"' or "%s"):format(table.concat(words, " "))

test("a request and its response", function()
    local server = assert(io.popen(command))
    local http = sf.Http.new("http://127.0.0.1", assert(server:read("n")))
    local request = sf.Http.Request.new("/scores", sf.Http.Request.Method.Post, "é\0中")
    request:setField("X-Player", "one")
    local response = http:sendRequest(request, sf.seconds(60))
    assert(server:close())

    equal(response:getStatus(), sf.Http.Response.Status.Created)
    equal({ response:getMinorHttpVersion(), response:getField("X-Answer") }, { 1, "42" })
    local echo = response:getBody()
    equal(echo:match("^[^\r]*"), "POST /scores HTTP/1.0")
    equal({ echo:lower():match("x%-player: (%a+)"), echo:match("\r\n\r\n(.*)") }, { "one", "é\0中" })
end)

check.finish()

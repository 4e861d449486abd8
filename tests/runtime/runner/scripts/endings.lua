-- Ends in the way that the first argument names.
local probe = require("probe")

probe.announceQuiesce()
Witness = setmetatable({}, {
    __gc = function() print(probe.isShutDown() and "finalized after shutdown" or "finalized too early") end,
})

local endings = {}

endings["return"] = function() end

function endings.error() error("broken") end

function endings.errorObject()
    error(setmetatable({}, { __tostring = function() return "described" end }))
end

function endings.exit() pcall(os.exit, 3) end

function endings.exitInCoroutine() coroutine.wrap(os.exit)(false) end

function endings.exitInFinalizer()
    Last = setmetatable({}, { __gc = function() os.exit(4) end })
end

function endings.exitOnNativeThread()
    probe.callDuringWait(function()
        probe.deferError("last words")
        os.exit(5)
    end)
end

function endings.errorWhileRunning()
    probe.deferError("early")
    probe.sleepASecond()
    print("still running")
end

endings[arg[1]]()

-- Makes a finalizer run in the middle of a call, where a collection seldom falls by itself.
local finalizers = {}

--- From now on, collections are of young objects only, and so cheap enough to have one at every allocation.
function finalizers.begin()
    collectgarbage("param", "minormajor", 0)
    collectgarbage("generational")
    finalizers.haveBegun = true
end

--- Like pcall, with `disturb` called from a finalizer at the `nth` allocation, if there is one.
function finalizers.interrupt(nth, disturb, action, ...)
    local usual = collectgarbage("param", "minormul", 0)
    if not usual then -- Inside a finalizer.
        return pcall(action, ...)
    end
    local countdown = {}
    function countdown.__gc()
        nth = nth - 1
        if nth == 0 then
            disturb()
        elseif nth > 0 then
            setmetatable({}, countdown)
        end
    end
    local _ <close> = setmetatable({}, {
        __close = function()
            nth = 0
            collectgarbage("param", "minormul", usual)
        end,
    })
    collectgarbage("step")
    setmetatable({}, countdown)
    return pcall(action, ...)
end

return finalizers

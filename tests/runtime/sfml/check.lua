-- Named tests and their assertions. A script ends with `check.finish()`, which fails if any test did.
local check = {}
local passed, failed = 0, 0

local function show(value)
    if type(value) ~= "table" then
        return type(value) == "string" and ("%q"):format(value) or tostring(value)
    end
    local items = {}
    for index = 1, value.n or #value do
        items[index] = show(value[index])
    end
    return "{" .. table.concat(items, ", ") .. "}"
end

-- Tables compare by element and by field, and an integer is never the same as a float.
local function same(actual, expected, tolerance)
    if type(actual) == "table" and type(expected) == "table" then
        local count = expected.n or #expected
        for index = 1, count do
            if not same(actual[index], expected[index], tolerance) then
                return false
            end
        end
        for _, side in ipairs({ actual, expected }) do
            for key in pairs(side) do
                if type(key) == "string" and key ~= "n" and not same(actual[key], expected[key], tolerance) then
                    return false
                end
            end
        end
        return (actual.n or #actual) == count
    elseif tolerance and math.type(actual) then
        return math.abs(actual - expected) <= tolerance
    end
    return actual == expected and math.type(actual) == math.type(expected)
end

function check.equal(actual, expected)
    if not same(actual, expected) then
        error(("expected %s, got %s"):format(show(expected), show(actual)), 2)
    end
end

function check.near(actual, expected, tolerance)
    if not same(actual, expected, tolerance or 1e-4) then
        error(("expected about %s, got %s"):format(show(expected), show(actual)), 2)
    end
end

--- Calls `action` with the other arguments, and expects an error that contains `text`.
function check.raises(text, action, ...)
    local ok, message = pcall(action, ...)
    if ok or not tostring(message):find(text, 1, true) then
        error(("expected an error with %q, got %s"):format(text, ok and "none" or show(message)), 2)
    end
end

function check.test(name, body)
    local ok, message = xpcall(body, debug.traceback)
    if ok then
        passed = passed + 1
    else
        failed = failed + 1
        print(("FAILED %s: %s"):format(name, message))
    end
end

function check.finish()
    print(("%d passed, %d failed"):format(passed, failed))
    os.exit(failed == 0 and passed > 0)
end

--- Polls until `action` returns a value, and returns that.
function check.await(what, action)
    local clock = sf.Clock.new()
    repeat
        local value = action()
        if value then
            return value
        end
        sf.sleep(sf.milliseconds(2))
    until clock:getElapsedTime() > sf.seconds(60)
    error("gave up waiting for " .. what, 2)
end

--- The image that `paint` draws on a black canvas.
function check.render(width, height, paint, settings)
    local canvas <close> = sf.RenderTexture.new({ width, height }, settings or sf.ContextSettings.new())
    canvas:clear()
    paint(canvas)
    canvas:display()
    return canvas:getTexture():copyToImage()
end

function check.readFile(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

--- Calls `make` that many times and drops each result. Returns the most results that were uncollected at once.
function check.mostAlive(rounds, make)
    local alive, most = setmetatable({}, { __mode = "v" }), 0
    for round = 1, rounds do
        alive[round] = make()
        local count = 0
        for _ in pairs(alive) do
            count = count + 1
        end
        most = math.max(most, count)
    end
    return most
end

check.isWindows = package.config:sub(1, 1) == "\\"

return check

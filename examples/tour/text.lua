-- Type, and the text wraps between words: luasf run examples/tour/text.lua FONT_FILE
local fontPath = assert(arg[1], "name a font file, such as DejaVuSans.ttf or Arial.ttf")
local font = sf.Font.new(fontPath)
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 640, 400 }), "Text")
window:setFramerateLimit(60)

local heading = sf.Text.new(font, "", 20)
heading:setStyle(sf.Text.Bold | sf.Text.Underlined)
heading:setFillColor(sf.Color.Yellow)
heading:setPosition(20, 12)
local body = sf.Text.new(font, "", 28)
body:setPosition(20, 56)

---@param text string
local function show(text)
    local wrapped = ""
    for _, word in ipairs(sf.String.words(text)) do
        body:setString(wrapped .. word)
        local overflows = word ~= " " and body:getLocalBounds().size.x > 600
        wrapped = wrapped .. (overflows and "\n" or "") .. word
    end
    body:setString(wrapped)
    heading:setString(#sf.String.graphemes(text))
end

local typed = "Grüße, κόσμε! Backspace removes a whole letter, accents and all: cafe\u{301}"
show(typed)
while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
        local entered = event:getIfTextEntered()
        if entered and entered.unicode == 8 then
            local letters = sf.String.graphemes(typed)
            typed = table.concat(letters, "", 1, #letters - 1)
        elseif entered and entered.unicode >= 32 then
            typed = typed .. utf8.char(entered.unicode)
        end
        if entered then show(typed) end
    end
    window:clear(30, 30, 40)
    window:draw(heading)
    window:draw(body)
    window:display()
end

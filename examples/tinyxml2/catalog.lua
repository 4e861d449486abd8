-- Reads, edits and prints a document with tinyxml2.
local xml = require "xml"

local catalog <close> = xml.XMLDocument.new()
local status = catalog:Parse([[
<catalog>
  <item price="3">Sword</item>
  <item price="free">Stick</item>
</catalog>]])
assert(status == xml.XMLError.XML_SUCCESS, catalog:ErrorStr())

local root = assert(catalog:RootElement())
local shield = assert(root:InsertNewChildElement("item"))
shield:SetAttribute("price", 5)
shield:SetText("Shield")

local total = 0
local item = root:FirstChildElement("item")
while item do
    local result, price = item:QueryIntAttribute("price")
    if result == xml.XMLError.XML_SUCCESS then total = total + price end
    item = item:NextSiblingElement("item")
end

-- A visitor whose virtual functions are Lua's. All overloads of `Visit` come here.
local names = {}
catalog:Accept(xml.LuaXMLVisitor.new({
    Visit = function(_, text)
        names[#names + 1] = text:Value()
        return true
    end,
}))

-- A reference to a deleted node raises an error; it does not dangle.
root:DeleteChild(shield)
assert(not pcall(shield.GetText, shield))

local printer = xml.XMLPrinter.new()
catalog:Print(printer)
io.write(printer:CStr())
print(("%s cost %d"):format(table.concat(names, ", "), total))

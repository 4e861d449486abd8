-- Calls through the bindings into SFML's own library. It needs no display.
assert(sf.seconds(1.5):asMilliseconds() == 1500)

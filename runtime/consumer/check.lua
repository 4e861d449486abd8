-- The script of the minimal host. It makes one call through the bindings into SFML, and needs no display.
assert(sf.seconds(1.5):asMilliseconds() == 1500)

# What the ME variant adds to the rules before it. Its new declarations are bound from their types alone.

rules: {}

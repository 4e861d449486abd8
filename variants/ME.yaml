# Rules for the ME fork of SFML, applied after the SFML*.yaml files. The fork's new declarations need none.

rules: {}

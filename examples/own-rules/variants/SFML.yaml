rules:
  sf::Ftp: {exclude: our game has no use for it}
  sf::CircleShape::setRadius: {requires: radius >= 0}

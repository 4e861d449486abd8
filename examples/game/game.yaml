name: Bricks
version: 1.0.0
icon: icon.png

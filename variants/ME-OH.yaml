# What the ME-OH variant adds to the rules before it. Its new declarations are bound from their types alone.

rules:
  # On a 2IN1 device, each of these waits up to 3 s for the app's UI thread.
  sf::WindowBase::{setTitle,setPosition,setSize,setMinimumSize,setMaximumSize,setVisible,requestFocus}: &waits {waits: true}
  sf::{WindowBase,RenderWindow}::setIcon: *waits
  sf::{WindowBase,Window}::{create,close}: *waits
  sf::{WindowBase::WindowBase,Window::Window,RenderWindow::RenderWindow}: *waits

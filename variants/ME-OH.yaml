# Rules for the ME-OH fork of SFML, applied after ME.yaml. The fork's new declarations need none.

rules:
  # On a HarmonyOS PC (device type 2in1), each of these functions waits up to 3 s for the app's UI thread.
  sf::WindowBase::{setTitle,setPosition,setSize,setMinimumSize,setMaximumSize,setVisible,requestFocus}: &waits {waits: true}
  sf::{WindowBase,RenderWindow}::setIcon: *waits
  sf::{WindowBase,Window}::{create,close}: *waits
  sf::{WindowBase::WindowBase,Window::Window,RenderWindow::RenderWindow}: *waits

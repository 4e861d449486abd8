headers: Idioms.hpp
namespaces: idioms
code: |
  namespace idioms { using Vec3 = Vec<3, float>; }
rules:
  idioms::Pool::at: {requires: index < self.size() && copies > 0}
  idioms::twice: {instances: {twice: [int, std::string]}}
  idioms::sum: {instances: {sum: idioms::Vec3}}
  idioms::Vec<*>::operator%: {exclude: floats have no remainder}
  idioms::Frozen::Frozen(const idioms::Frozen&): {exclude: there is to be only one}
  idioms::Viewer: {copyable: true}
  idioms::grow: {inout: numbers}
  idioms::listen: {passes: {callback: nullptr}}
  idioms::Countdown::{begin,end}: {exclude: a script uses pairs}
  idioms::switches: {count: "3"}

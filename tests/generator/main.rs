//! The generator on small headers, one feature each. CONTRIBUTING.md says how to accept a changed snapshot.

mod callbacks;
mod changed;
mod classes;
mod compiler;
mod documentation;
mod expects;
mod faults;
mod functions;
mod layers;
mod manifest;
mod reasons;
mod rules;
mod scopes;
mod standard_types;
mod support;

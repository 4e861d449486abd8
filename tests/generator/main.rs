//! The generator on small headers, one feature each. `INSTA_UPDATE=always cargo test --test generator` rewrites the
//! snapshots, for review with `git diff`.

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

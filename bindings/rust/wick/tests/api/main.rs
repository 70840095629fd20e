//! The crate against a real module, which `WICK_MODULE` names. `./dev rust test` runs this.

mod edits;
mod host;
mod layers;
mod light;
mod minecraft;
mod safety;
mod stores;
mod worlds;

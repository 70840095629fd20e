//! Wick is a world engine for voxel game servers: exact Minecraft light, bulk edits, worlds in
//! memory, and what each player sees. It is a module that is loaded, and can be replaced, at run
//! time. The README is this crate's manual, and the headers in `wick-sys` have each call's details.
//!
//! Every call takes the [`Engine`] by reference, and a swap takes it mutably. So no call overlaps a
//! swap, and nothing that the module has lent outlives one.

#![warn(missing_docs, unsafe_op_in_unsafe_fn)]

#[macro_use]
mod ffi;

mod brush;
mod buffer;
mod callback;
mod edit;
mod engine;
mod error;
mod event;
mod geometry;
mod job;
mod layers;
mod light;
mod minecraft;
mod object;
mod pack;
mod registry;
mod store;
mod supplier;
mod supply;
mod transform;
mod view;
mod world;

pub use callback::StandIn;
pub use {
    brush::*, buffer::*, edit::*, engine::*, error::*, event::*, geometry::*, job::*, layers::*,
    light::*, minecraft::*, pack::*, registry::*, store::*, supplier::*, supply::*, transform::*,
    view::*, world::*,
};

/// The C ABI, for its constants and limits.
pub use wick_sys as sys;

//! Painting shapes into a buffer.

use crate::ffi::{count, flag, stride};
use crate::{sys, BlockPos, Buffer, Cuboid, Engine, Result, World};

/// What is painted. A cell is within a radius if its centre is within that and a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shape {
    Cuboid(Cuboid),
    Sphere {
        centre: BlockPos,
        radius: u32,
    },
    /// Along x, y or z, and upright if its ends are one.
    Cylinder {
        ends: [BlockPos; 2],
        radius: u32,
    },
    /// A sphere at each cell between its ends.
    Line {
        ends: [BlockPos; 2],
        radius: u32,
    },
}

/// A mask is a list of these in postfix order, and a cell must pass all that are left at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskTerm<'a> {
    /// Has one of these states.
    States(&'a [u32]),
    /// Is any kind of air.
    Air,
    /// Is not air, and shares a face with air or with no cell at all.
    Exposed,
    /// Fails the term before.
    Not,
    /// Passes both terms before.
    And,
    /// Passes either.
    Or,
}

impl MaskTerm<'_> {
    fn raw(&self) -> Result<sys::wick_mask_term> {
        let (kind, states): (u32, &[u32]) = match self {
            Self::States(states) => (sys::WICK_MASK_STATES, states),
            Self::Air => (sys::WICK_MASK_AIR, &[]),
            Self::Exposed => (sys::WICK_MASK_EXPOSED, &[]),
            Self::Not => (sys::WICK_MASK_NOT, &[]),
            Self::And => (sys::WICK_MASK_AND, &[]),
            Self::Or => (sys::WICK_MASK_OR, &[]),
        };
        Ok(sys::wick_mask_term { kind, state_count: count(states)?, states: states.as_ptr() })
    }
}

/// A state and its share of a pattern.
pub type WeightedState = sys::wick_weighted_state;

/// What a shape is painted with, and where.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brush<'a> {
    /// For every cell, unless there is a pattern.
    pub state: u32,
    /// Each cell gets one of these, by the seed and its position alone.
    pub pattern: &'a [WeightedState],
    /// Of the pattern.
    pub seed: u64,
    /// Default: every cell passes.
    pub mask: &'a [MaskTerm<'a>],
    /// Only the cells that share a face with one outside the shape.
    pub hollow: bool,
}

/// What a mask sees where the buffer sets nothing.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Backdrop<'a> {
    None,
    World(&'a mut World),
    Buffer(&'a Buffer),
}

impl Buffer {
    /// Sets those cells of the shape that pass the brush's mask.
    pub fn paint(
        &self,
        engine: &Engine,
        backdrop: Backdrop<'_>,
        shape: Shape,
        brush: Brush<'_>,
    ) -> Result<()> {
        let backdrop = match backdrop {
            Backdrop::None => 0,
            Backdrop::World(world) => world.handle(engine)?,
            Backdrop::Buffer(buffer) => buffer.handle(engine)?,
        };
        let (kind, [[x, y, z], [to_x, to_y, to_z]], radius) = match shape {
            Shape::Cuboid(Cuboid { min, max }) => (sys::WICK_REGION_BOX, [min, max], 0),
            Shape::Sphere { centre, radius } => (sys::WICK_REGION_SPHERE, [centre; 2], radius),
            Shape::Cylinder { ends, radius } => (sys::WICK_REGION_CYLINDER, ends, radius),
            Shape::Line { ends, radius } => (sys::WICK_REGION_LINE, ends, radius),
        };
        let flags = flag(brush.hollow, sys::WICK_REGION_HOLLOW);
        let region = sized!(wick_region { kind, flags, radius, x, y, z, to_x, to_y, to_z });
        let mask = brush.mask.iter().map(MaskTerm::raw).collect::<Result<Vec<_>>>()?;
        let brush = sized!(wick_brush {
            state: brush.state,
            pattern: brush.pattern.first().map_or(std::ptr::null(), |_| brush.pattern.as_ptr()),
            pattern_count: count(brush.pattern)?,
            pattern_stride: stride::<WeightedState>(),
            seed: brush.seed,
            mask: mask.as_ptr(),
            mask_count: count(&mask)?,
            mask_stride: stride::<sys::wick_mask_term>(),
        });
        call!(engine, edit.paint(self.handle(engine)?, backdrop, &region, &brush))
    }
}

//! Positions and extents.

use crate::ffi::flag;
use crate::sys;

/// A block's x, y and z.
pub type BlockPos = [i32; 3];
/// A section's x, y and z, which are its lowest block's divided by 16.
pub type SectionPos = [i32; 3];
/// A chunk's x and z.
pub type ChunkPos = [i32; 2];

/// The cells of a section.
pub const SECTION_CELLS: usize = sys::WICK_SECTION_CELLS as usize;
/// A section's biomes, one for each cube of 4x4x4 cells, by y, z and x.
pub type Biomes = [u32; sys::WICK_SECTION_BIOMES as usize];
/// For each column of a chunk, by z and x: one more than the y of its highest block of some kind.
pub type Heightmap = [i32; sys::WICK_HEIGHTMAP_COLUMNS as usize];

/// The index of a cell in its section: y, then z, then x. Takes world or local coordinates.
#[inline]
pub const fn cell_index([x, y, z]: BlockPos) -> usize {
    (((y & 15) << 8) | ((z & 15) << 4) | (x & 15)) as usize
}

/// The cells from `min` to `max` on each axis, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Cuboid {
    pub min: BlockPos,
    pub max: BlockPos,
}

impl Cuboid {
    pub(crate) fn raw(self) -> sys::wick_box {
        let Self { min: [min_x, min_y, min_z], max: [max_x, max_y, max_z] } = self;
        sys::wick_box { min_x, min_y, min_z, max_x, max_y, max_z }
    }

    /// The number of its cells, or `u64::MAX` if that is more.
    pub fn volume(self) -> u64 {
        let side = |axis: usize| (i64::from(self.max[axis]) - i64::from(self.min[axis]) + 1).max(0);
        (0..3).fold(1, |cells, axis| cells.saturating_mul(side(axis) as u64))
    }
}

/// The extent of a world or a store, and its rule for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// A multiple of 16.
    pub min_y: i32,
    /// A multiple of 16, from 16 to 4,096.
    pub height: u32,
    /// False in the Nether.
    pub has_sky: bool,
    /// Block a step of light only if the face that it enters is wholly covered, as Falco does.
    pub entered_face: bool,
    /// The first and last chunk, outside which none exists. A light job ignores them.
    pub bounds: Option<[ChunkPos; 2]>,
}

impl Dimension {
    /// One with a sky, the game's rule and no bounds.
    pub const fn new(min_y: i32, height: u32) -> Self {
        Self { min_y, height, has_sky: true, entered_face: false, bounds: None }
    }

    pub(crate) fn flags(&self) -> u32 {
        flag(!self.has_sky, sys::WICK_WORLD_NO_SKY)
            | flag(self.entered_face, sys::WICK_WORLD_ENTERED_FACE)
            | flag(self.bounds.is_some(), sys::WICK_WORLD_BOUNDED)
    }

    pub(crate) fn from_raw(flags: u32, min_y: i32, height: u32, bounds: [ChunkPos; 2]) -> Self {
        Self {
            min_y,
            height,
            has_sky: flags & sys::WICK_WORLD_NO_SKY == 0,
            entered_face: flags & sys::WICK_WORLD_ENTERED_FACE != 0,
            bounds: (flags & sys::WICK_WORLD_BOUNDED != 0).then_some(bounds),
        }
    }
}

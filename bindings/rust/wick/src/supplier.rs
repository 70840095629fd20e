//! How the host lends its chunks, without a copy, and takes changes to them.

use crate::{Biomes, ChunkPos, Error, LightKind, Result, SectionLight, View, SECTION_CELLS};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// Lends chunks for reading.
///
/// A loan is anything that dereferences to the chunk: a reference, an `Arc` or a lock's guard. It
/// is dropped on the thread that acquired it. Calls on the engine from within a loan fail with
/// [`Busy`](crate::Status::Busy), except for notices of change.
pub trait Supplier: Send + Sync {
    /// What it lends.
    type Chunk: Chunk;

    /// `None` if the chunk is not there. It should not load one.
    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = Self::Chunk>>>;
}

/// Lends chunks for edits to write.
pub trait SupplierMut: Supplier {
    /// As [`acquire`](Supplier::acquire). A write that fails is tried again later.
    fn acquire_mut(&self, at: ChunkPos) -> Result<Option<impl DerefMut<Target = Self::Chunk>>>;
}

impl<S: Supplier> Supplier for &S {
    type Chunk = S::Chunk;

    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = S::Chunk>>> {
        S::acquire(self, at)
    }
}

impl<S: Supplier> Supplier for Arc<S> {
    type Chunk = S::Chunk;

    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = S::Chunk>>> {
        S::acquire(self, at)
    }
}

impl<S: SupplierMut> SupplierMut for Arc<S> {
    fn acquire_mut(&self, at: ChunkPos) -> Result<Option<impl DerefMut<Target = S::Chunk>>> {
        S::acquire_mut(self, at)
    }
}

/// A chunk's blocks. `section_y` is a section's lowest y divided by 16, and lies within the world.
pub trait Chunk {
    /// Lends a section as it is, or gives `None` to be asked for a copy.
    fn view(&self, section_y: i32) -> Option<View<'_>>;

    /// For a section that no view can describe: sets the state of each cell.
    fn copy_states(&self, section_y: i32, states: &mut [u32; SECTION_CELLS]) -> Result<()> {
        let _ = (section_y, states);
        Err(Error::host("the chunk gives no view, and does not implement copy_states"))
    }
}

/// A chunk that lends the light that it holds. See [`Supply::light`](crate::Supply::light).
pub trait ChunkLight: Chunk {
    /// The section may be one of the two outside the world. `None` if the host has none for it.
    fn light(&self, kind: LightKind, section_y: i32) -> Option<SectionLight<'_>>;
}

/// A chunk that edits can write. See [`Supply::cells`](crate::Supply::cells).
pub trait ChunkCells: Chunk {
    /// Sets each of `cells`, which is a [`cell_index`](crate::cell_index), to its state.
    fn write_cells(&mut self, section_y: i32, cells: &[u16], states: &[u32]) -> Result<()>;
}

/// How [`ChunkSections::write_section`] wants its blocks packed. The default is the game's, but for
/// `direct_bits`. Zero in a field is its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The fewest bits of a cell with a palette, from 1 to 12. Default: 4.
    pub least_bits: u32,
    /// The most, or `WICK_NO_PALETTE`. Default: 8.
    pub most_bits: u32,
    /// Without a palette, from 1 to 32; the game has 15. Default: 32.
    pub direct_bits: u32,
}

/// A chunk that takes whole sections. See [`Supply::sections`](crate::Supply::sections).
pub trait ChunkSections: Chunk {
    /// Replaces all of a section's blocks. The palette may have entries that no cell uses.
    fn write_section(&mut self, section_y: i32, blocks: View<'_>) -> Result<()>;
}

/// A chunk with biomes. See [`Supply::biomes`](crate::Supply::biomes).
pub trait ChunkBiomes: Chunk {
    /// Those of a section.
    fn biomes(&self, section_y: i32) -> Result<Biomes>;
    /// Replaces them.
    fn write_biomes(&mut self, section_y: i32, biomes: &Biomes) -> Result<()>;
}

/// A chunk whose cells may have bytes of the host's, such as a chest's contents. See
/// [`Supply::payloads`](crate::Supply::payloads).
pub trait ChunkPayloads: Chunk {
    /// Those of a section, each with its cell, in any order. None is empty.
    fn payloads(&self, section_y: i32) -> Result<impl Iterator<Item = (u16, impl AsRef<[u8]>)>>;
    /// Sets or replaces one, or removes it if `bytes` is empty.
    fn write_payload(&mut self, section_y: i32, cell: u16, bytes: &[u8]) -> Result<()>;
}

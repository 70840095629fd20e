//! Buffers: blocks, biomes and payloads at some cells, on their way into or out of a world.

use crate::callback::writing;
use crate::ffi::{collect, count, flag, stride, unless};
use crate::object::Object;
use crate::{
    sys, BlockPos, Cuboid, Engine, Error, Result, SectionPos, SharedWorld, Status, View, Word,
    World,
};
use std::io::Write;
use std::ptr::null;

/// How a buffer remembers which cells of a section were set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Tracking {
    /// Linked while a few were set one by one, then a bitmap, then none.
    #[default]
    Auto = sys::WICK_TRACK_AUTO,
    /// In the order in which they were first set.
    Linked = sys::WICK_TRACK_LINKED,
    /// In the order of their index.
    Bitmap = sys::WICK_TRACK_BITMAP,
    /// Whole sections only.
    None = sys::WICK_TRACK_NONE,
}

/// Which of a buffer's contents a call is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum List {
    /// A value is a state.
    Blocks = sys::WICK_LIST_BLOCKS,
    /// A value is a biome.
    Biomes = sys::WICK_LIST_BIOMES,
    /// A value is a payload's length. Only for [`Buffer::cells`].
    Payloads = sys::WICK_LIST_PAYLOADS,
}

/// A position with a state, or another value of a [`List`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)] // as wick_cell
#[allow(missing_docs)]
pub struct Cell {
    pub at: BlockPos,
    pub value: u32,
}

/// What a copy or a paste leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Without {
    pub air: bool,
    pub biomes: bool,
    pub payloads: bool,
    pub entities: bool,
}

impl Without {
    pub(crate) fn raw(self) -> u32 {
        flag(self.air, sys::WICK_WITHOUT_AIR)
            | flag(self.biomes, sys::WICK_WITHOUT_BIOMES)
            | flag(self.payloads, sys::WICK_WITHOUT_PAYLOADS)
            | flag(self.entities, sys::WICK_WITHOUT_ENTITIES)
    }
}

/// Where a paste goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The source moves this far.
    Offset(BlockPos),
    /// The source's origin goes here.
    Origin(BlockPos),
}

/// An index for every cell of a cuboid. x runs fastest, then z, then y.
#[derive(Clone, Copy, Debug)]
pub struct Dense<'a, W> {
    /// Of `u8`, `u16` or `u32`.
    pub indices: &'a [W],
    /// What each index stands for. Default: itself.
    pub palette: Option<&'a [u32]>,
    /// Cells with this index are left as they are.
    pub skipped: Option<u32>,
}

/// How much a buffer holds.
pub type BufferInfo = sys::wick_buffer_info;

/// Holds blocks, biomes and payloads at the cells that were set in it, and nothing about any other.
/// As a clipboard it also has an origin, an extent and entities. Several threads may use one.
///
/// Setting a block leaves its cell with no payload, unless one is set after it.
#[derive(Debug)]
pub struct Buffer(Object);

impl Buffer {
    pub(crate) fn adopt(engine: &Engine, handle: sys::wick_handle) -> Self {
        Self(Object::new(engine, handle, |api| api.edit.destroy_buffer, ()))
    }

    #[inline]
    pub(crate) fn handle(&self, engine: &Engine) -> Result<sys::wick_handle> {
        self.0.handle(engine)
    }

    /// An empty one.
    pub fn new(engine: &Engine) -> Result<Self> {
        Self::with_options(engine, Tracking::Auto, None)
    }

    /// With a world's `bounds`, it refuses cells outside them at once, where otherwise a flush would.
    pub fn with_options(
        engine: &Engine,
        tracking: Tracking,
        bounds: Option<&SharedWorld>,
    ) -> Result<Self> {
        let world = bounds.map_or(Ok(0), |world| world.handle(engine))?;
        let options = sized!(wick_buffer_options { tracking: tracking as u32, world });
        Ok(Self::adopt(engine, ask!(engine, edit.create_buffer(&options) -> 0)?))
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(engine: &Engine, bytes: &[u8]) -> Result<Self> {
        let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
        Ok(Self::adopt(engine, ask!(engine, edit.load_buffer(first, length) -> 0)?))
    }

    /// Writes it with states and biomes by name, for this or any later module.
    pub fn save(&self, engine: &Engine, out: impl Write) -> Result<()> {
        let buffer = self.handle(engine)?;
        writing(engine, out, |write, to| call!(engine, edit.save_buffer(buffer, write, to)))
    }

    /// Empties it.
    pub fn clear(&self, engine: &Engine) -> Result<()> {
        call!(engine, edit.clear_buffer(self.handle(engine)?))
    }

    /// How much it holds.
    pub fn info(&self, engine: &Engine) -> Result<BufferInfo> {
        ask!(engine, edit.buffer_info(self.handle(engine)?) -> sized!(wick_buffer_info {}))
    }

    /// Sets one block.
    #[inline]
    pub fn set_block(&self, engine: &Engine, [x, y, z]: BlockPos, state: u32) -> Result<()> {
        call!(engine, edit.set_block(self.handle(engine)?, x, y, z, state))
    }

    /// Sets all or none. It is fastest when the cells of a section come together.
    pub fn set_blocks(&self, engine: &Engine, cells: &[Cell]) -> Result<()> {
        let (buffer, first, count) = (self.handle(engine)?, cells.as_ptr().cast(), count(cells)?);
        call!(engine, edit.set_blocks(buffer, first, count, stride::<Cell>()))
    }

    /// Sets all blocks of a section.
    pub fn set_section(&self, engine: &Engine, at: SectionPos, blocks: View<'_>) -> Result<()> {
        call!(engine, edit.set_section(self.handle(engine)?, at[0], at[1], at[2], &blocks.raw()))
    }

    /// Sets the blocks or biomes of a cuboid from an array that has exactly its cells.
    pub fn set_box<W: Word>(
        &self,
        engine: &Engine,
        list: List,
        region: Cuboid,
        cells: Dense<'_, W>,
    ) -> Result<()> {
        // The module has no length to check.
        let (given, wanted) = (cells.indices.len(), region.volume());
        if given as u64 != wanted {
            let message = format!("there are {given} indices for {wanted} cells");
            return Err(Error::new(Status::BadView, message));
        }
        let raw = sized!(wick_dense_box {
            flags: flag(cells.skipped.is_some(), sys::WICK_DENSE_SKIP),
            indices: cells.indices.as_ptr().cast(),
            palette: cells.palette.map_or(null(), <[u32]>::as_ptr),
            palette_count: count(cells.palette.unwrap_or_default())?,
            index_bytes: stride::<W>(),
            skipped: cells.skipped.unwrap_or(0),
        });
        call!(engine, edit.set_box(self.handle(engine)?, list as u32, &region.raw(), &raw))
    }

    /// The reverse: writes each cell's value, or `missing` where none is set.
    pub fn get_box(
        &self,
        engine: &Engine,
        list: List,
        region: Cuboid,
        missing: u32,
        values: &mut [u32],
    ) -> Result<()> {
        let (buffer, first, room) =
            (self.handle(engine)?, values.as_mut_ptr(), values.len() as u64);
        call!(engine, edit.get_box(buffer, list as u32, &region.raw(), missing, first, room))
    }

    /// Sets every block of a cuboid.
    pub fn fill(&self, engine: &Engine, region: Cuboid, state: u32) -> Result<()> {
        call!(engine, edit.fill(self.handle(engine)?, &region.raw(), state))
    }

    /// Sets the biome of every cube that it touches.
    pub fn fill_biome(&self, engine: &Engine, region: Cuboid, biome: u32) -> Result<()> {
        call!(engine, edit.fill_biome(self.handle(engine)?, &region.raw(), biome))
    }

    /// Sets the cells that hold `old` to `new`. With a world, a cell that the buffer does not set
    /// counts as what that holds now.
    pub fn replace(
        &self,
        engine: &Engine,
        world: Option<&mut World>,
        region: Cuboid,
        old: u32,
        new: u32,
    ) -> Result<()> {
        let world = world.map_or(Ok(0), |world| world.handle(engine))?;
        call!(engine, edit.replace(self.handle(engine)?, world, &region.raw(), old, new))
    }

    /// Forgets all that lies wholly in a cuboid.
    pub fn unset(&self, engine: &Engine, region: Cuboid) -> Result<()> {
        call!(engine, edit.unset(self.handle(engine)?, &region.raw()))
    }

    /// Gives a payload to a cell whose block is set, or removes it if `bytes` is empty.
    pub fn set_payload(&self, engine: &Engine, [x, y, z]: BlockPos, bytes: &[u8]) -> Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), count(bytes)?);
        call!(engine, edit.set_payload(self.handle(engine)?, x, y, z, first, length))
    }

    /// A cell's state, if it is set.
    pub fn block(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<Option<u32>> {
        unless(Status::Absent, ask!(engine, edit.get_block(self.handle(engine)?, x, y, z) -> 0))
    }

    /// Likewise its biome.
    pub fn biome(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<Option<u32>> {
        unless(Status::Absent, ask!(engine, edit.get_biome(self.handle(engine)?, x, y, z) -> 0))
    }

    /// Likewise its payload.
    pub fn payload(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<Option<Vec<u8>>> {
        let buffer = self.handle(engine)?;
        let fill = |to: *mut u8, room| ask!(engine, edit.get_payload(buffer, x, y, z, to.cast(), room) -> 0);
        unless(Status::Absent, unsafe { collect(fill) })
    }

    /// Gives the cells of a list to `take`, a few at a time. It takes the buffer mutably, as a
    /// change would end the listing.
    pub fn cells(
        &mut self,
        engine: &Engine,
        list: List,
        mut take: impl FnMut(&[Cell]),
    ) -> Result<()> {
        const ROOM: u32 = 1024;
        let (buffer, list, stride) = (self.handle(engine)?, list as u32, stride::<Cell>());
        let (mut cells, mut cursor) = ([Cell::default(); ROOM as usize], 0);
        loop {
            let to = cells.as_mut_ptr().cast();
            let count =
                ask!(engine, edit.list_cells(buffer, list, &mut cursor, to, ROOM, stride) -> 0)?;
            take(&cells[..count as usize]);
            if count < ROOM {
                return Ok(());
            }
        }
    }

    /// Sets a cuboid to what the world holds now. All its chunks must be loaded.
    pub fn copy(
        &self,
        engine: &Engine,
        world: &mut World,
        region: Cuboid,
        without: Without,
    ) -> Result<()> {
        let (buffer, world) = (self.handle(engine)?, world.handle(engine)?);
        call!(engine, edit.copy(buffer, world, &region.raw(), without.raw()))
    }

    /// Sets all that `source` sets, which may be this buffer, and adds its entities.
    pub fn paste(
        &self,
        engine: &Engine,
        source: &Buffer,
        placement: Placement,
        without: Without,
    ) -> Result<()> {
        let ([x, y, z], flags) = match placement {
            Placement::Offset(by) => (by, without.raw()),
            Placement::Origin(at) => (at, without.raw() | sys::WICK_PASTE_AT_ORIGIN),
        };
        call!(engine, edit.paste(self.handle(engine)?, source.handle(engine)?, x, y, z, flags))
    }

    /// The cell by which it is pasted, at first 0, 0, 0.
    pub fn origin(&self, engine: &Engine) -> Result<BlockPos> {
        let (mut x, mut y) = (0, 0);
        let z = ask!(engine, edit.get_origin(self.handle(engine)?, &mut x, &mut y) -> 0)?;
        Ok([x, y, z])
    }

    /// Sets that.
    pub fn set_origin(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<()> {
        call!(engine, edit.set_origin(self.handle(engine)?, x, y, z))
    }

    /// The smallest cuboid that holds all its blocks, and the one that was last set.
    pub fn extent(&self, engine: &Engine) -> Result<Option<Cuboid>> {
        let raw = ask!(engine, edit.get_extent(self.handle(engine)?) -> sys::wick_box::default());
        Ok(unless(Status::Absent, raw)?.map(|raw| Cuboid {
            min: [raw.min_x, raw.min_y, raw.min_z],
            max: [raw.max_x, raw.max_y, raw.max_z],
        }))
    }

    /// Gives the extent margins that set nothing, or takes them back.
    pub fn set_extent(&self, engine: &Engine, region: Option<Cuboid>) -> Result<()> {
        let raw = region.map(Cuboid::raw);
        call!(engine, edit.set_extent(self.handle(engine)?, raw.as_ref().map_or(null(), |it| it)))
    }

    /// Adds the host's bytes at a point.
    pub fn add_entity(&self, engine: &Engine, [x, y, z]: [f64; 3], bytes: &[u8]) -> Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), count(bytes)?);
        call!(engine, edit.add_entity(self.handle(engine)?, x, y, z, first, length))
    }

    /// An entity's point and bytes, by the order of their adding.
    pub fn entity(&self, engine: &Engine, index: u32) -> Result<Option<([f64; 3], Vec<u8>)>> {
        let (buffer, mut at) = (self.handle(engine)?, [0.0; 3]);
        let fill = |to: *mut u8, room| ask!(engine, edit.get_entity(buffer, index, at.as_mut_ptr(), to.cast(), room) -> 0);
        Ok(unless(Status::Absent, unsafe { collect(fill) })?.map(|bytes| (at, bytes)))
    }
}

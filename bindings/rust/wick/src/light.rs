//! The light of a live world: queries, published light and dynamic lights.

use crate::ffi::{collect, count, flag, slice, stride, unless};
use crate::object::Part;
use crate::{sys, BlockPos, ChunkPos, Engine, Result, SectionPos, SharedWorld, Status, World};

/// The two kinds of light. As a `usize`, each indexes the arrays of a [`LightPacket`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum LightKind {
    Block = sys::WICK_BLOCK_LIGHT,
    Sky = sys::WICK_SKY_LIGHT,
}

impl LightKind {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Block, Self::Sky];

    #[inline]
    pub(crate) fn from_raw(kind: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|known| *known as u32 == kind)
    }
}

/// The length of a [`LightArray`].
pub const LIGHT_BYTES: usize = sys::WICK_LIGHT_BYTES as usize;
/// Two cells a byte, low nibble first, in the order of [`cell_index`](crate::cell_index).
pub type LightArray = [u8; LIGHT_BYTES];

/// One kind of light in one section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionLight<'a> {
    /// The level of all its cells.
    Uniform(u8),
    /// Its cells differ.
    Mixed(&'a LightArray),
}

impl<'a> SectionLight<'a> {
    pub(crate) fn new(level: u32, array: &'a LightArray) -> Self {
        unsafe { Self::from_raw(level, array.as_ptr()) }
    }

    #[inline]
    pub(crate) unsafe fn from_raw(level: u32, array: *const u8) -> Self {
        match level {
            sys::WICK_LEVEL_MIXED => Self::Mixed(unsafe { &*array.cast() }),
            _ => Self::Uniform(level as u8),
        }
    }

    /// The level of a cell, by its [`cell_index`](crate::cell_index).
    #[inline]
    pub fn level(self, cell: usize) -> u8 {
        match self {
            Self::Uniform(level) => level,
            Self::Mixed(array) => (array[cell / 2] >> (cell % 2 * 4)) & 15,
        }
    }
}

/// How a chunk's light stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChunkFlags {
    /// All are false without this.
    pub loaded: bool,
    /// It has light, which is provisional unless it is complete and settled.
    pub lit: bool,
    /// Its light was trusted, or was computed with every neighbour loaded or excluded.
    pub complete: bool,
    /// No pending work can reach it.
    pub settled: bool,
    /// Its light may be stored, and loaded again as trusted, unless a later event outdates it.
    pub storable: bool,
}

impl ChunkFlags {
    #[inline]
    pub(crate) fn from_raw(flags: u32) -> Self {
        Self {
            loaded: flags & sys::WICK_CHUNK_LOADED != 0,
            lit: flags & sys::WICK_CHUNK_LIT != 0,
            complete: flags & sys::WICK_CHUNK_COMPLETE != 0,
            settled: flags & sys::WICK_CHUNK_SETTLED != 0,
            storable: flags & sys::WICK_CHUNK_STORABLE != 0,
        }
    }
}

/// What the game's light packets carry, by [`LightKind`]. Bit 0 is the section below the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LightPacket<'a> {
    /// The sections that have an array.
    pub masks: [&'a [u64]; 2],
    /// Those that are 0 throughout.
    pub empty_masks: [&'a [u64]; 2],
    /// One for each bit of the mask, lowest first.
    pub arrays: [&'a [LightArray]; 2],
    /// Of published light, the chunk's version: give it as `since` to get what follows.
    pub version: u64,
}

impl LightPacket<'_> {
    unsafe fn from_raw(raw: sys::wick_light_packet) -> Self {
        Self {
            masks: raw.masks.map(|mask| unsafe { slice(mask, raw.mask_words) }),
            empty_masks: raw.empty_masks.map(|mask| unsafe { slice(mask, raw.mask_words) }),
            arrays: [0, 1].map(|i| unsafe { slice(raw.arrays[i].cast(), raw.array_counts[i]) }),
            version: raw.version,
        }
    }
}

/// Room for packets of published light, to be used again and again.
#[derive(Clone, Debug, Default)]
pub struct PacketBuffer(Vec<u64>);

/// A world's totals of light and its cache.
pub type LightStats = sys::wick_light_stats;

/// A light without a block, such as a torch in a hand. It lasts until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DynamicLight(Part);

fn if_ready<T>(result: Result<T>) -> Result<Option<T>> {
    unless(Status::NotReady, result)
}

/// Queries give the light as of the last finished work, or `None` if it is not known yet.
impl World {
    /// The level at any position.
    pub fn level(&mut self, engine: &Engine, kind: LightKind, at: BlockPos) -> Result<Option<u8>> {
        let (world, [x, y, z]) = (self.handle(engine)?, at);
        if_ready(ask!(engine, light.get_level(world, kind as u32, x, y, z) -> 0).map(|it| it as u8))
    }

    /// The levels at many.
    pub fn levels(
        &mut self,
        engine: &Engine,
        kind: LightKind,
        at: &[BlockPos],
    ) -> Result<Vec<Option<u8>>> {
        let (world, first, count) = (self.handle(engine)?, at.as_ptr().cast(), count(at)?);
        let mut levels = vec![0; at.len()];
        let (stride, out) = (stride::<BlockPos>(), levels.as_mut_ptr());
        call!(engine, light.get_levels(world, kind as u32, first, count, stride, out))?;
        let is_known = |level: &u8| u32::from(*level) != sys::WICK_LEVEL_NOT_READY;
        Ok(levels.into_iter().map(|level| Some(level).filter(is_known)).collect())
    }

    /// A section's light. `array` is room for it.
    pub fn light<'a>(
        &mut self,
        engine: &Engine,
        kind: LightKind,
        [x, y, z]: SectionPos,
        array: &'a mut LightArray,
    ) -> Result<Option<SectionLight<'a>>> {
        let (world, room) = (self.handle(engine)?, array.as_mut_ptr());
        let level = ask!(engine, light.get_light(world, kind as u32, x, y, z, room) -> 0);
        Ok(if_ready(level)?.map(|level| SectionLight::new(level, array)))
    }

    /// The lowest y to which the sky falls at level 15 in a column of blocks.
    pub fn sky_height(&mut self, engine: &Engine, x: i32, z: i32) -> Result<Option<i32>> {
        if_ready(ask!(engine, light.get_sky_height(self.handle(engine)?, x, z) -> 0))
    }

    /// Lends a chunk's packet: all of it, or the sections that have changed since its first packet
    /// and its last one of changes.
    pub fn packet<'a>(
        &'a mut self,
        engine: &'a Engine,
        [x, z]: ChunkPos,
        only_changes: bool,
    ) -> Result<Option<LightPacket<'a>>> {
        let (world, flags) = (self.handle(engine)?, flag(only_changes, sys::WICK_PACKET_CHANGES));
        let raw =
            ask!(engine, light.get_packet(world, x, z, flags) -> sized!(wick_light_packet {}));
        Ok(if_ready(raw)?.map(|raw| unsafe { LightPacket::from_raw(raw) }))
    }

    /// How a chunk's light stands.
    pub fn chunk_flags(&mut self, engine: &Engine, [x, z]: ChunkPos) -> Result<ChunkFlags> {
        ask!(engine, light.get_chunk_flags(self.handle(engine)?, x, z) -> 0)
            .map(ChunkFlags::from_raw)
    }

    /// Settles one loaded chunk now, with no budget, and queues its events.
    pub fn wait_for_chunk(&mut self, engine: &Engine, [x, z]: ChunkPos) -> Result<ChunkFlags> {
        ask!(engine, light.wait_for_chunk(self.handle(engine)?, x, z) -> 0)
            .map(ChunkFlags::from_raw)
    }

    /// From a later tick on, the cell holds block light of at least `level`.
    pub fn add_light(&mut self, engine: &Engine, at: BlockPos, level: u8) -> Result<DynamicLight> {
        let (world, [x, y, z]) = (self.handle(engine)?, at);
        let handle = ask!(engine, light.add_light(world, x, y, z, level.into()) -> 0)?;
        Ok(DynamicLight(self.0.owner().part(handle)))
    }

    fn handle_of(&self, engine: &Engine, light: DynamicLight) -> Result<sys::wick_handle> {
        self.handle(engine)?;
        self.0.owner().handle_of(light.0)
    }

    /// Moves one of this world's dynamic lights.
    pub fn move_light(&mut self, engine: &Engine, light: DynamicLight, to: BlockPos) -> Result<()> {
        call!(engine, light.move_light(self.handle_of(engine, light)?, to[0], to[1], to[2]))
    }

    /// Dims or brightens it.
    pub fn set_light_level(&mut self, engine: &Engine, light: DynamicLight, to: u8) -> Result<()> {
        call!(engine, light.set_light_level(self.handle_of(engine, light)?, to.into()))
    }

    /// Removes it.
    pub fn remove_light(&mut self, engine: &Engine, light: DynamicLight) -> Result<()> {
        call!(engine, light.remove_light(self.handle_of(engine, light)?))
    }

    /// Its totals, which go on across swaps.
    pub fn light_stats(&mut self, engine: &Engine) -> Result<LightStats> {
        ask!(engine, light.light_stats(self.handle(engine)?) -> sized!(wick_light_stats {}))
    }
}

/// These read a world that is [`published`](crate::WorldOptions::published), and give `None` for a
/// chunk that is not lit. Versions count from 1, and go on across swaps.
impl SharedWorld {
    /// The level at any position.
    #[inline]
    pub fn read_level(&self, engine: &Engine, kind: LightKind, at: BlockPos) -> Result<Option<u8>> {
        let (world, [x, y, z]) = (self.handle(engine)?, at);
        let level = ask!(engine, light.read_level(world, kind as u32, x, y, z) -> 0);
        if_ready(level.map(|level| level as u8))
    }

    /// A section's light, and its version. `array` is room for it.
    pub fn read_light<'a>(
        &self,
        engine: &Engine,
        kind: LightKind,
        [x, y, z]: SectionPos,
        array: &'a mut LightArray,
    ) -> Result<Option<(SectionLight<'a>, u64)>> {
        let (world, kind, room) = (self.handle(engine)?, kind as u32, array.as_mut_ptr());
        let mut level = 0;
        let version = ask!(engine, light.read_light(world, kind, x, y, z, room, &mut level) -> 0);
        Ok(if_ready(version)?.map(|version| (SectionLight::new(level, array), version)))
    }

    /// A packet of the chunk's sections whose version is above `since`, so 0 gives all.
    pub fn read_packet<'a>(
        &self,
        engine: &Engine,
        [x, z]: ChunkPos,
        since: u64,
        buffer: &'a mut PacketBuffer,
    ) -> Result<Option<LightPacket<'a>>> {
        let sections = self.0.height / 16 + 2;
        let bytes = 2 * sections * sys::WICK_LIGHT_BYTES + 4 * 8 * sections.div_ceil(64);
        buffer.0.resize(buffer.0.len().max(bytes as usize / 8), 0);
        let (world, room) = (self.handle(engine)?, buffer.0.as_mut_ptr().cast());
        let empty = sized!(wick_light_packet {});
        let raw = ask!(engine, light.read_packet(world, x, z, since, room, bytes) -> empty);
        Ok(if_ready(raw)?.map(|raw| unsafe { LightPacket::from_raw(raw) }))
    }

    /// The chunks whose version is above `since`, the latest first, and the next call's `since`.
    pub fn read_changes(&self, engine: &Engine, since: u64) -> Result<(Vec<ChunkPos>, u64)> {
        let (world, stride, mut version) = (self.handle(engine)?, stride::<ChunkPos>(), since);
        let fill = |first: *mut ChunkPos, room| {
            let (first, mut total) = (first.cast(), 0);
            let result = call!(
                engine,
                light.read_changes(world, since, first, room, stride, &mut total, &mut version)
            );
            if total > room {
                Ok(total)
            } else {
                result.map(|()| total)
            }
        };
        Ok((unsafe { collect(fill) }?, version))
    }
}

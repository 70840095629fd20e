//! Stores: worlds in memory, which clone at once.

use crate::callback::Context;
use crate::ffi::{cache_bytes, collect, count, slice, stride};
use crate::object::Object;
use crate::{
    sys, Biomes, BlockPos, ChunkPos, Codec, Dimension, Engine, Error, Heightmap, LightArray,
    LightKind, LoadedCodec, Result, SectionLight, SectionPos, Status, View, SECTION_CELLS,
};
use std::ffi::c_void;
use std::ptr::null;
use std::sync::Arc;

/// How a store keeps its chunks.
#[derive(Clone, Default)]
pub struct StoreOptions {
    /// The budget for decoded chunks that are not pinned, shared with its clones. Default: 64 MiB.
    pub decoded_bytes: Option<u64>,
    /// The host's own compression, for cold chunks and packs.
    pub codec: Option<Arc<dyn Codec>>,
    /// A bit for each kind of heightmap that its world's edits report.
    pub heightmaps: u8,
}

/// What a store holds.
pub type StoreInfo = sys::wick_store_info;

/// A chunk that has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredChunk {
    /// Which.
    pub at: ChunkPos,
    /// More than light has been written to it.
    pub has_content: bool,
    /// It has light.
    pub has_light: bool,
    /// That light is right for the store's blocks.
    pub trusted: bool,
}

/// Blocks, biomes, payloads, light, heightmaps and the host's own data. Every chunk within its
/// bounds exists, and is air until it is written. Several threads may use one.
///
/// [`World::from_store`](crate::World::from_store) makes it live.
#[derive(Debug)]
pub struct Store(Object<Option<LoadedCodec>>);

impl Store {
    pub(crate) fn adopt(engine: &Engine, handle: u64, codec: Option<LoadedCodec>) -> Self {
        Self(Object::new(engine, handle, |api| api.store.destroy_store, codec))
    }

    #[inline]
    pub(crate) fn handle(&self, engine: &Engine) -> Result<sys::wick_handle> {
        self.0.handle(engine)
    }

    /// An empty one. `air` and `biome` are those of all that was never written.
    pub fn new(
        engine: &Engine,
        dimension: Dimension,
        air: u32,
        biome: u32,
        options: StoreOptions,
    ) -> Result<Self> {
        let (table, codec) = LoadedCodec::new(engine, options.codec)?.unzip();
        let mut raw = sized!(wick_store_options {
            flags: dimension.flags(),
            min_y: dimension.min_y,
            height: dimension.height,
            air,
            biome,
            decoded_bytes: cache_bytes(options.decoded_bytes),
            codec: table.as_ref().map_or(null(), |table| table),
            heightmaps: options.heightmaps.into(),
        });
        [[raw.min_chunk_x, raw.min_chunk_z], [raw.max_chunk_x, raw.max_chunk_z]] =
            dimension.bounds.unwrap_or_default();
        Ok(Self::adopt(engine, ask!(engine, store.create_store(&raw) -> 0)?, codec))
    }

    /// A store with the same contents. No chunk is copied until one of the two writes to it.
    pub fn try_clone(&self, engine: &Engine) -> Result<Self> {
        let clone = ask!(engine, store.clone_store(self.handle(engine)?) -> 0)?;
        Ok(Self::adopt(engine, clone, (*self.0).clone()))
    }

    /// Takes the contents of `model`, which must be among its clones or theirs.
    pub fn reset(&self, engine: &Engine, model: &Store) -> Result<()> {
        call!(engine, store.reset_store(self.handle(engine)?, model.handle(engine)?))
    }

    /// What it and its clones hold.
    pub fn info(&self, engine: &Engine) -> Result<StoreInfo> {
        ask!(engine, store.store_info(self.handle(engine)?) -> sized!(wick_store_info {}))
    }

    /// Its extent.
    pub fn dimension(&self, engine: &Engine) -> Result<Dimension> {
        let raw = self.info(engine)?;
        let bounds = [[raw.min_chunk_x, raw.min_chunk_z], [raw.max_chunk_x, raw.max_chunk_z]];
        Ok(Dimension::from_raw(raw.flags, raw.min_y, raw.height, bounds))
    }

    /// The chunks with content or light, by z and then x.
    pub fn chunks(&self, engine: &Engine) -> Result<Vec<StoredChunk>> {
        let (store, stride) = (self.handle(engine)?, stride::<sys::wick_stored_chunk>());
        let fill = |to, room| ask!(engine, store.list_chunks(store, to, room, stride) -> 0);
        let chunks = unsafe { collect(fill) }?.into_iter().map(|raw| StoredChunk {
            at: [raw.x, raw.z],
            has_content: raw.flags & sys::WICK_STORED_CONTENT != 0,
            has_light: raw.flags & sys::WICK_STORED_LIGHT != 0,
            trusted: raw.flags & sys::WICK_STORED_TRUSTED != 0,
        });
        Ok(chunks.collect())
    }

    /// Keeps a chunk decoded, until it has been unpinned as often.
    pub fn pin_chunk(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, store.pin_chunk(self.handle(engine)?, x, z))
    }

    /// Takes one pin back.
    pub fn unpin_chunk(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, store.unpin_chunk(self.handle(engine)?, x, z))
    }

    /// Compresses each chunk of it and its clones that is not pinned.
    pub fn compact(&self, engine: &Engine) -> Result<()> {
        call!(engine, store.compact(self.handle(engine)?))
    }

    /// A cell's state.
    #[inline]
    pub fn block(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<u32> {
        ask!(engine, store.get_block(self.handle(engine)?, x, y, z) -> 0)
    }

    /// Copies a section's states.
    pub fn section(
        &self,
        engine: &Engine,
        [x, y, z]: SectionPos,
        states: &mut [u32; SECTION_CELLS],
    ) -> Result<()> {
        call!(engine, store.get_section(self.handle(engine)?, x, y, z, states.as_mut_ptr()))
    }

    /// Lends a section of a pinned chunk, as it is packed. It takes the store mutably, as any write
    /// would end the view; so a store that has a world gives only copies.
    pub fn view<'a>(&'a mut self, engine: &'a Engine, [x, y, z]: SectionPos) -> Result<View<'a>> {
        let store = self.handle(engine)?;
        let raw = ask!(engine, store.view_blocks(store, x, y, z) -> sized!(wick_view {}))?;
        Ok(unsafe { View::from_raw(&raw) })
    }

    /// A section's biomes.
    pub fn biomes(&self, engine: &Engine, [x, y, z]: SectionPos) -> Result<Biomes> {
        let mut biomes: Biomes = [0; sys::WICK_SECTION_BIOMES as usize];
        call!(engine, store.get_biomes(self.handle(engine)?, x, y, z, biomes.as_mut_ptr()))?;
        Ok(biomes)
    }

    /// Gives `take` each payload of a section, with its cell.
    pub fn payloads<F: FnMut(u16, &[u8]) -> Result<()>>(
        &self,
        engine: &Engine,
        [x, y, z]: SectionPos,
        take: F,
    ) -> Result<()> {
        unsafe extern "C" fn run<F: FnMut(u16, &[u8]) -> Result<()>>(
            context: *mut c_void,
            cell: u32,
            bytes: *const c_void,
            length: u32,
        ) -> sys::wick_status {
            unsafe {
                Context::<F>::run_mut(context, |take| {
                    take(cell as u16, slice(bytes.cast(), length)).map(|()| sys::WICK_OK)
                })
            }
        }
        let (store, mut context) = (self.handle(engine)?, Context::new(engine, take));
        call!(engine, store.list_payloads(store, x, y, z, Some(run::<F>), context.as_mut_ptr()))
    }

    /// A cell's payload, which is empty if it has none.
    pub fn payload(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<Vec<u8>> {
        let store = self.handle(engine)?;
        let fill = |to: *mut u8, room| ask!(engine, store.get_payload(store, x, y, z, to.cast(), room) -> 0);
        unsafe { collect(fill) }
    }

    /// Likewise the host's data for a chunk.
    pub fn chunk_data(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<Vec<u8>> {
        let store = self.handle(engine)?;
        let fill = |to: *mut u8, room| ask!(engine, store.get_chunk_data(store, x, z, to.cast(), room) -> 0);
        unsafe { collect(fill) }
    }

    /// Likewise for the store.
    pub fn data(&self, engine: &Engine) -> Result<Vec<u8>> {
        let store = self.handle(engine)?;
        let fill =
            |to: *mut u8, room| ask!(engine, store.get_store_data(store, to.cast(), room) -> 0);
        unsafe { collect(fill) }
    }

    /// A section's light, if the store has any. `array` is room for it.
    pub fn light<'a>(
        &self,
        engine: &Engine,
        kind: LightKind,
        [x, y, z]: SectionPos,
        array: &'a mut LightArray,
    ) -> Result<Option<SectionLight<'a>>> {
        let (store, room) = (self.handle(engine)?, array.as_mut_ptr());
        let level = ask!(engine, store.get_light(store, kind as u32, x, y, z, room) -> 0)?;
        Ok((level != sys::WICK_LEVEL_ABSENT).then(|| SectionLight::new(level, array)))
    }

    /// The heights that were set, or those that the blocks give if one has changed since.
    pub fn heightmap(&self, engine: &Engine, kind: u32, [x, z]: ChunkPos) -> Result<Heightmap> {
        let mut heights: Heightmap = [0; sys::WICK_HEIGHTMAP_COLUMNS as usize];
        call!(engine, store.get_heightmap(self.handle(engine)?, kind, x, z, heights.as_mut_ptr()))?;
        Ok(heights)
    }

    /// Sets a block. Unlike a buffer's, this keeps the cell's payload.
    #[inline]
    pub fn set_block(&self, engine: &Engine, [x, y, z]: BlockPos, state: u32) -> Result<()> {
        call!(engine, store.set_block(self.handle(engine)?, x, y, z, state))
    }

    /// Sets all blocks of a section.
    pub fn set_section(&self, engine: &Engine, at: SectionPos, blocks: View<'_>) -> Result<()> {
        call!(engine, store.set_section(self.handle(engine)?, at[0], at[1], at[2], &blocks.raw()))
    }

    /// Sets its biomes.
    pub fn set_biomes(&self, engine: &Engine, [x, y, z]: SectionPos, to: &Biomes) -> Result<()> {
        call!(engine, store.set_biomes(self.handle(engine)?, x, y, z, to.as_ptr()))
    }

    /// Sets a cell's payload, or removes it if `bytes` is empty.
    pub fn set_payload(&self, engine: &Engine, [x, y, z]: BlockPos, bytes: &[u8]) -> Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), count(bytes)?);
        call!(engine, store.set_payload(self.handle(engine)?, x, y, z, first, length))
    }

    /// Likewise the host's data for a chunk.
    pub fn set_chunk_data(&self, engine: &Engine, [x, z]: ChunkPos, bytes: &[u8]) -> Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), count(bytes)?);
        call!(engine, store.set_chunk_data(self.handle(engine)?, x, z, first, length))
    }

    /// Likewise for the store.
    pub fn set_data(&self, engine: &Engine, bytes: &[u8]) -> Result<()> {
        let (first, length) = (bytes.as_ptr().cast(), count(bytes)?);
        call!(engine, store.set_store_data(self.handle(engine)?, first, length))
    }

    /// Sets a heightmap, or forgets the one that was set.
    pub fn set_heightmap(
        &self,
        engine: &Engine,
        kind: u32,
        [x, z]: ChunkPos,
        heights: Option<&Heightmap>,
    ) -> Result<()> {
        let heights = heights.map_or(null(), |heights| heights.as_ptr());
        call!(engine, store.set_heightmap(self.handle(engine)?, kind, x, z, heights))
    }

    /// Sets or removes a section's light, which ends the trust in its chunk's.
    pub fn set_light(
        &self,
        engine: &Engine,
        kind: LightKind,
        [x, y, z]: SectionPos,
        light: Option<SectionLight<'_>>,
    ) -> Result<()> {
        let (array, level) = match light {
            Some(SectionLight::Mixed(array)) => (array.as_ptr(), sys::WICK_LEVEL_MIXED),
            Some(SectionLight::Uniform(level @ 0..=15)) => (null(), level.into()),
            Some(SectionLight::Uniform(level)) => {
                return Err(Error::new(
                    Status::Invalid,
                    format!("the level is {level}, not 0 to 15"),
                ))
            }
            None => (null(), sys::WICK_LEVEL_ABSENT),
        };
        call!(engine, store.set_light(self.handle(engine)?, kind as u32, x, y, z, array, level))
    }

    /// Vouches for a chunk's light, of which no section may be absent.
    pub fn trust_light(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, store.trust_light(self.handle(engine)?, x, z))
    }

    /// Makes a chunk as if it had never been written.
    pub fn remove_chunk(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, store.remove_chunk(self.handle(engine)?, x, z))
    }

    /// Computes and trusts the light of each chunk that is neither trusted nor loaded.
    pub fn relight(&self, engine: &Engine) -> Result<()> {
        call!(engine, store.relight(self.handle(engine)?))
    }
}

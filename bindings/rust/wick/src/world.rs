//! Live worlds: the host reports loads and changes, ticks, and applies the events that come back.

use crate::ffi::{count, flag, stride};
use crate::object::Object;
use crate::{
    sys, BlockPos, ChunkPos, Dimension, Engine, Error, EventRoom, Refused, Result, SectionPos,
    Status, Store, Supplier, Supply,
};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

/// How a world works. By default it is lit, and gives its light as events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorldOptions {
    /// Any thread may read its light at any time, through a [`SharedWorld`].
    pub published: bool,
    /// There is no [`Event::Light`](crate::Event::Light), for a host that takes light by queries or
    /// packets. A store's world cannot have this.
    pub no_light_events: bool,
    /// A chunk has no light until all its neighbours are loaded or excluded.
    pub complete_only: bool,
    /// It keeps no light at all.
    pub unlit: bool,
    /// [`Engine::tick_worlds`] leaves it out.
    pub own_tick: bool,
    /// The most chunks that are lit together. Default: 64.
    pub area_chunks: Option<u32>,
}

impl WorldOptions {
    fn raw(&self) -> sys::wick_world_options {
        sized!(wick_world_options {
            flags: flag(self.published, sys::WICK_WORLD_PUBLISHED)
                | flag(self.no_light_events, sys::WICK_WORLD_NO_LIGHT_EVENTS)
                | flag(self.complete_only, sys::WICK_WORLD_COMPLETE_ONLY)
                | flag(self.unlit, sys::WICK_WORLD_UNLIT)
                | flag(self.own_tick, sys::WICK_WORLD_OWN_TICK),
            area_chunks: self.area_chunks.unwrap_or(0),
        })
    }
}

/// How a chunk is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    /// The light that the host holds for it is right: it was stored as trusted.
    pub trusted: bool,
    /// 0 to 7. Work on chunks of higher priority comes first.
    pub priority: u8,
}

/// The limits of a tick, of which the first that is reached ends it. By default there are none.
/// A tick that has work always does some.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick {
    /// From the start of the call.
    pub time: Option<Duration>,
    /// Of about one chunk's work. With no workers and no limit of time, runs repeat exactly.
    pub units: Option<u64>,
    /// The most blocks and biomes that edits set in a world.
    pub edit_cells: Option<u64>,
    /// Also wait for background tasks, while the limits allow.
    pub wait: bool,
    /// Unless 0, a tick with the same number as the last does nothing.
    pub number: u64,
}

impl Tick {
    /// Does all the work that there is.
    pub const SETTLE: Self =
        Self { time: None, units: None, edit_cells: None, wait: true, number: 0 };

    /// Does what fits in that time.
    pub const fn within(time: Duration) -> Self {
        Self { time: Some(time), wait: false, ..Self::SETTLE }
    }

    #[inline]
    fn raw(&self) -> sys::wick_tick {
        // The ABI takes 0 for no limit.
        let limit = |most: Option<u64>| most.map_or(0, |most| most.max(1));
        sized!(wick_tick {
            flags: flag(self.wait, sys::WICK_TICK_WAIT),
            number: self.number,
            nanoseconds: limit(self.time.and_then(|time| time.as_nanos().try_into().ok())),
            units: limit(self.units),
            edit_cells: limit(self.edit_cells),
        })
    }
}

/// What a tick did, and what is left.
pub type TickReport = sys::wick_tick_report;
/// A world's totals.
pub type WorldStats = sys::wick_world_stats;

/// What [`Engine::tick_worlds`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorldsReport {
    /// Spent in the call.
    pub time: Duration,
    /// Done in it.
    pub units: u64,
    /// That had a turn.
    pub ticked_worlds: u32,
    /// That still need one.
    pub pending_worlds: u32,
    /// The first world that failed, and why. It did not hold up the rest.
    pub failure: Option<(WorldId, Error)>,
}

/// One block that has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)] // as wick_block_change
pub struct BlockChange {
    at: BlockPos,
    flags: u32,
    states: [u32; 2],
}

impl BlockChange {
    /// Without its states.
    pub const fn at(at: BlockPos) -> Self {
        Self { at, flags: 0, states: [0; 2] }
    }

    /// With them. If light sees no difference between the two, the change costs nothing.
    pub const fn new(at: BlockPos, old_state: u32, new_state: u32) -> Self {
        Self { at, flags: sys::WICK_CHANGE_STATES, states: [old_state, new_state] }
    }
}

/// Tells an engine's worlds apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorldId(u64);

/// What a world's handle keeps alive.
pub(crate) struct Source {
    pub height: u32,
    /// The world owns it, since no call on a store may overlap the making or the end of its world.
    store: Option<Store>,
    _supplier: Option<Arc<dyn Send + Sync>>,
}

/// The calls on a world that any thread may make at any time, also during its ticks: notices of
/// change, reads of published light, and flushing edits. A [`World`] dereferences to this.
///
/// Make a notice after each change, to unloaded chunks too. It may come any number of ticks late.
#[derive(Clone, Debug)]
pub struct SharedWorld(pub(crate) Arc<Object<Source>>);

impl SharedWorld {
    #[inline]
    pub(crate) fn handle(&self, engine: &Engine) -> Result<sys::wick_handle> {
        self.0.handle(engine)
    }

    /// As in [`Engine::worlds_with_events`].
    pub fn id(&self) -> WorldId {
        WorldId(self.0.id())
    }

    /// The store of a world that was made from one. Its writes need the world to themselves, and
    /// fail with [`Busy`](Status::Busy) during another thread's call.
    pub fn store(&self) -> Option<&Store> {
        self.0.store.as_ref()
    }

    /// Reports that a block has changed.
    #[inline]
    pub fn block_changed(&self, engine: &Engine, [x, y, z]: BlockPos) -> Result<()> {
        call!(engine, world.block_changed(self.handle(engine)?, x, y, z))
    }

    /// Reports many.
    #[inline]
    pub fn blocks_changed(&self, engine: &Engine, changes: &[BlockChange]) -> Result<()> {
        let (world, first, count) = (self.handle(engine)?, changes.as_ptr(), count(changes)?);
        call!(engine, world.blocks_changed(world, first.cast(), count, stride::<BlockChange>()))
    }

    /// Reports that any of a section's blocks may have changed.
    pub fn section_changed(&self, engine: &Engine, [x, y, z]: SectionPos) -> Result<()> {
        call!(engine, world.section_changed(self.handle(engine)?, x, y, z))
    }

    /// Likewise for a chunk.
    pub fn chunk_changed(&self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, world.chunk_changed(self.handle(engine)?, x, z))
    }
}

/// A live world. Calls that need it to themselves take it mutably.
///
/// It ends when it, its [`SharedWorld`]s and its [`Edit`](crate::Edit)s have all been dropped.
#[derive(Debug)]
pub struct World {
    shared: SharedWorld,
    pub(crate) events: EventRoom,
}

impl Deref for World {
    type Target = SharedWorld;

    fn deref(&self) -> &SharedWorld {
        &self.shared
    }
}

impl World {
    fn adopt(engine: &Engine, handle: sys::wick_handle, source: Source) -> Self {
        let object = Object::new(engine, handle, |api| api.world.destroy_world, source);
        Self { shared: SharedWorld(Arc::new(object)), events: EventRoom::default() }
    }

    /// Makes a world of the host's own chunks, with none loaded.
    pub fn new(
        engine: &Engine,
        dimension: Dimension,
        supply: Supply<impl Supplier + 'static>,
        options: WorldOptions,
    ) -> Result<Self> {
        let (supplier, kept) = supply.finish(engine);
        let Dimension { min_y, height, .. } = dimension;
        let mut raw = options.raw();
        (raw.min_y, raw.height, raw.supplier) = (min_y, height, &supplier);
        [[raw.min_chunk_x, raw.min_chunk_z], [raw.max_chunk_x, raw.max_chunk_z]] =
            dimension.bounds.unwrap_or_default();
        raw.flags |= dimension.flags();
        let handle = ask!(engine, world.create_world(&raw) -> 0)?;
        Ok(Self::adopt(engine, handle, Source { height, store: None, _supplier: Some(kept) }))
    }

    /// Makes a store live. Its changes are reported, and polling writes their light to it.
    pub fn from_store(
        engine: &Engine,
        store: Store,
        options: WorldOptions,
    ) -> Result<Self, Refused<Store>> {
        let create = || {
            let raw = sys::wick_world_options { store: store.handle(engine)?, ..options.raw() };
            Ok((store.dimension(engine)?.height, ask!(engine, world.create_world(&raw) -> 0)?))
        };
        match create() {
            Ok((height, handle)) => {
                let source = Source { height, store: Some(store), _supplier: None };
                Ok(Self::adopt(engine, handle, source))
            }
            Err(error) => Err(Refused { error, value: store }),
        }
    }

    /// Ends the world, and gives its store back. It must have no [`SharedWorld`] or edit left.
    pub fn into_store(mut self, engine: &Engine) -> Result<Store, Refused<Self>> {
        let mut end = || {
            let in_use = || Error::new(Status::Busy, "the world is shared, or has an edit");
            let object = Arc::get_mut(&mut self.shared.0).ok_or_else(in_use)?;
            if object.store.is_some() {
                call!(engine, world.destroy_world(object.handle(engine)?))?;
            }
            let no_store = || Error::new(Status::Invalid, "the world has no store");
            object.kept_mut().store.take().ok_or_else(no_store)
        };
        end().map_err(|error| Refused { error, value: self })
    }

    /// A hold on the world for other threads.
    pub fn share(&self) -> SharedWorld {
        self.shared.clone()
    }

    /// From now until it is unloaded, the supplier must lend this chunk. Loading is not a change.
    pub fn load_chunk(&mut self, engine: &Engine, [x, z]: ChunkPos, how: Load) -> Result<()> {
        let flags = flag(how.trusted, sys::WICK_LOAD_TRUSTED);
        call!(engine, world.load_chunk(self.handle(engine)?, x, z, flags, how.priority.into()))
    }

    /// Forgets a chunk, and says whether the light that the host has may be stored as trusted.
    pub fn unload_chunk(&mut self, engine: &Engine, [x, z]: ChunkPos) -> Result<bool> {
        Ok(ask!(engine, world.unload_chunk(self.handle(engine)?, x, z) -> 0)? != 0)
    }

    /// Declares that a chunk never exists, so that its neighbours' light can be complete.
    pub fn exclude_chunk(&mut self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, world.exclude_chunk(self.handle(engine)?, x, z))
    }

    /// Takes that back without loading the chunk.
    pub fn include_chunk(&mut self, engine: &Engine, [x, z]: ChunkPos) -> Result<()> {
        call!(engine, world.include_chunk(self.handle(engine)?, x, z))
    }

    /// Sets a loaded chunk's priority, from 0 to 7.
    pub fn set_priority(&mut self, engine: &Engine, [x, z]: ChunkPos, priority: u8) -> Result<()> {
        call!(engine, world.set_priority(self.handle(engine)?, x, z, priority.into()))
    }

    /// Does or starts pending work. What fails stays pending, behind the rest.
    #[inline]
    pub fn tick(&mut self, engine: &Engine, limits: Tick) -> Result<TickReport> {
        let (world, limits) = (self.handle(engine)?, limits.raw());
        let report = ask!(engine, world.tick(world, &limits) -> sized!(wick_tick_report {}));
        engine.runtime.tidy();
        report
    }

    /// Its totals, which go on across swaps.
    pub fn stats(&mut self, engine: &Engine) -> Result<WorldStats> {
        ask!(engine, world.world_stats(self.handle(engine)?) -> sized!(wick_world_stats {}))
    }
}

impl Engine {
    /// Ticks all worlds that have work, under one budget. During a world's turn, another thread's
    /// call that needs it fails with [`Busy`](Status::Busy).
    pub fn tick_worlds(&self, limits: Tick) -> Result<WorldsReport> {
        let mut raw = sized!(wick_worlds_report {});
        let result = call!(self, world.tick_worlds(&limits.raw(), &mut raw));
        self.runtime.tidy();
        Ok(WorldsReport {
            time: Duration::from_nanos(raw.nanoseconds),
            units: raw.units,
            ticked_worlds: raw.ticked_worlds,
            pending_worlds: raw.pending_worlds,
            failure: match result {
                Err(error) if raw.failed_world == 0 => return Err(error),
                other => other.err().map(|error| (WorldId(raw.failed_world), error)),
            },
        })
    }

    /// Up to `most` of the worlds that have events to poll, in turn.
    pub fn worlds_with_events(&self, most: u32) -> Result<Vec<WorldId>> {
        let mut found = vec![0; most.min(sys::WICK_MAX_HANDLES) as usize];
        let (first, capacity) = (found.as_mut_ptr(), found.len() as u32);
        found.truncate(ask!(self, world.worlds_with_events(first, capacity) -> 0)? as usize);
        Ok(found.into_iter().map(WorldId).collect())
    }
}

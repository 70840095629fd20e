//! What a world tells its host.

use crate::ffi::{slice, stride};
use crate::{
    sys, BlockPos, ChunkFlags, ChunkPos, EditId, Engine, Heightmap, LightKind, List, Result, Run,
    SectionLight, SectionPos, Status, World,
};

/// A host that applies a world's events in order holds the same light as the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event<'a> {
    /// A section's light has changed. It may be one of the two outside the world.
    Light { section: SectionPos, kind: LightKind, light: SectionLight<'a> },
    /// Follows a chunk's light, and also tells when it has become complete or partial.
    ChunkLit { chunk: ChunkPos, flags: ChunkFlags },
    /// The host must stop trusting the light that it has stored for this unloaded chunk.
    LightStale { chunk: ChunkPos },
    /// A store's reset has replaced this loaded chunk: read its blocks and light again.
    ChunkReset { chunk: ChunkPos },
    /// News of an edit.
    Edit { edit: EditId, event: EditEvent<'a> },
}

/// A run of an edit ends in `Written`, `Cancelled` or `Failed`, and then in `Lit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EditEvent<'a> {
    /// A chunk has been written. `sections` has a bit for each that may have changed, lowest first.
    Progress { run: Run, chunk: ChunkPos, chunks_done: u64, chunks: u64, sections: &'a [u8] },
    /// Every chunk has been written.
    Written { run: Run, skipped_cells: u64 },
    /// What was written stays.
    Cancelled { run: Run, chunks_done: u64, chunks: u64 },
    /// The run cannot go on. What was written stays.
    Failed { run: Run, chunk: ChunkPos, status: Status, message: &'a str },
    /// The light events for all that was written came before this one.
    Lit { run: Run },
    /// The edit waits until the host loads this chunk, or excludes it.
    WantsChunk { run: Run, chunk: ChunkPos },
    /// Undo or redo left cells alone that had changed since. `cells` has a bit for each.
    Skipped { section: SectionPos, list: List, count: u64, cells: &'a [u8] },
    /// A payload was removed or replaced.
    PayloadDropped { at: BlockPos, bytes: &'a [u8] },
    /// One of the heightmaps that the supply or the store asks for.
    Heightmap { chunk: ChunkPos, kind: u32, heights: &'a Heightmap },
}

impl Event<'_> {
    /// `None` for a kind from a newer module.
    #[inline]
    unsafe fn from_raw(raw: &sys::wick_event) -> Option<Self> {
        let chunk = [raw.x, raw.z];
        Some(match raw.kind {
            sys::WICK_EVENT_LIGHT => Self::Light {
                section: [raw.x, raw.y, raw.z],
                kind: LightKind::from_raw(raw.detail)?,
                light: unsafe { SectionLight::from_raw(raw.value as u32, raw.data.cast()) },
            },
            sys::WICK_EVENT_CHUNK_LIT => {
                Self::ChunkLit { chunk, flags: ChunkFlags::from_raw(raw.value as u32) }
            }
            sys::WICK_EVENT_LIGHT_STALE => Self::LightStale { chunk },
            sys::WICK_EVENT_CHUNK_RESET => Self::ChunkReset { chunk },
            _ => Self::Edit {
                edit: EditId(raw.subject),
                event: unsafe { EditEvent::from_raw(raw) }?,
            },
        })
    }
}

impl EditEvent<'_> {
    unsafe fn from_raw(raw: &sys::wick_event) -> Option<Self> {
        let (chunk, at, run) = ([raw.x, raw.z], [raw.x, raw.y, raw.z], Run::from_raw(raw.detail));
        let (chunks_done, chunks) = (raw.value, raw.total);
        let bytes: &[u8] = unsafe { slice(raw.data.cast(), raw.data_bytes) };
        Some(match raw.kind {
            sys::WICK_EVENT_EDIT_PROGRESS => {
                Self::Progress { run, chunk, chunks_done, chunks, sections: bytes }
            }
            sys::WICK_EVENT_EDIT_WRITTEN => Self::Written { run, skipped_cells: raw.value },
            sys::WICK_EVENT_EDIT_CANCELLED => Self::Cancelled { run, chunks_done, chunks },
            sys::WICK_EVENT_EDIT_FAILED => {
                let text = bytes.split(|byte| *byte == 0).next()?;
                let message = text.utf8_chunks().next().map_or("", |start| start.valid());
                let status = Status::from_raw(raw.value as i32);
                Self::Failed { run, chunk, status, message }
            }
            sys::WICK_EVENT_EDIT_LIT => Self::Lit { run },
            sys::WICK_EVENT_EDIT_WANTS_CHUNK => Self::WantsChunk { run, chunk },
            sys::WICK_EVENT_EDIT_SKIPPED => {
                let list =
                    if raw.detail == List::Blocks as u32 { List::Blocks } else { List::Biomes };
                Self::Skipped { section: at, list, count: raw.value, cells: bytes }
            }
            sys::WICK_EVENT_PAYLOAD_DROPPED => Self::PayloadDropped { at, bytes },
            sys::WICK_EVENT_HEIGHTMAP => {
                Self::Heightmap { chunk, kind: raw.detail, heights: unsafe { &*raw.data.cast() } }
            }
            _ => return None,
        })
    }
}

/// Where a poll puts its events.
#[derive(Debug, Default)]
pub(crate) struct EventRoom(Box<[sys::wick_event; 32]>);

// SAFETY: only `Events` follows the pointers in it, and any thread may read what they lead to.
unsafe impl Send for EventRoom {}
unsafe impl Sync for EventRoom {}

/// The events of one poll. Their data is the module's, until the next poll or a swap.
#[derive(Debug)]
#[must_use = "the module does not give these events again"]
pub struct Events<'a> {
    room: &'a EventRoom,
    left: std::ops::Range<usize>,
}

impl<'a> Iterator for Events<'a> {
    type Item = Event<'a>;

    #[inline]
    fn next(&mut self) -> Option<Event<'a>> {
        self.left.find_map(|index| unsafe { Event::from_raw(&self.room.0[index]) })
    }
}

impl World {
    /// Takes the next few events. Poll until it gives `None`.
    #[inline]
    pub fn poll_events<'a>(&'a mut self, engine: &'a Engine) -> Result<Option<Events<'a>>> {
        let (world, stride) = (self.handle(engine)?, stride::<sys::wick_event>());
        let (first, capacity) = (self.events.0.as_mut_ptr(), self.events.0.len() as u32);
        let count = ask!(engine, world.poll_events(world, first, capacity, stride) -> 0)?;
        Ok((count > 0).then_some(Events { room: &self.events, left: 0..count as usize }))
    }
}

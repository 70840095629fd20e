//! Edits: large changes that land across ticks, and can be undone.

use crate::callback::writing;
use crate::ffi::flag;
use crate::object::Object;
use crate::{sys, Buffer, Cuboid, Engine, Result, SharedWorld, Without};
use std::io::Write;

/// Names an edit in events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EditId(pub(crate) u64);

/// The direction of a run of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// A flush or a redo.
    Forward,
    /// An undo.
    Backward,
}

impl Run {
    pub(crate) fn from_raw(run: u32) -> Self {
        match run {
            sys::WICK_RUN_FORWARD => Self::Forward,
            _ => Self::Backward,
        }
    }
}

/// How a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Phase {
    Writing,
    Written,
    Cancelled,
    Failed,
}

/// How a run goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EditOptions {
    /// Fail at a chunk that is not loaded. By default the edit asks for it, and waits.
    pub fail_if_unloaded: bool,
    /// Only for a flush: do not keep what the edit replaces.
    pub no_undo: bool,
    /// Only for undo and redo: also write cells that have changed since.
    pub force: bool,
}

impl EditOptions {
    fn raw(self) -> u32 {
        flag(self.fail_if_unloaded, sys::WICK_EDIT_FAIL_IF_UNLOADED)
            | flag(self.no_undo, sys::WICK_EDIT_NO_UNDO)
            | flag(self.force, sys::WICK_EDIT_FORCE)
    }
}

/// An edit's latest run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditInfo {
    /// Its direction.
    pub run: Run,
    /// How it stands.
    pub phase: Phase,
    /// Whether the events of its light are all in the queue.
    pub lit: bool,
    /// That the edit touches.
    pub chunks: u32,
    /// Those that are as the run wants them.
    pub chunks_done: u32,
    /// Those that the host must load.
    pub chunks_waiting: u32,
    /// Blocks and biomes that had changed since.
    pub skipped_cells: u64,
}

/// A change that a world's ticks write and then light. Any thread may use it at any time.
///
/// Dropping it gives up its undo, while its run goes on.
#[derive(Debug)]
pub struct Edit(Object<SharedWorld>);

impl SharedWorld {
    fn adopt_edit(&self, engine: &Engine, handle: sys::wick_handle) -> Edit {
        Edit(Object::new(engine, handle, |api| api.edit.release_edit, self.clone()))
    }

    /// Queues what the buffer holds now, without copying it. The buffer is free for other uses.
    pub fn flush(&self, engine: &Engine, buffer: &Buffer, options: EditOptions) -> Result<Edit> {
        let (world, buffer) = (self.handle(engine)?, buffer.handle(engine)?);
        Ok(self.adopt_edit(engine, ask!(engine, edit.flush(world, buffer, options.raw()) -> 0)?))
    }

    /// Queues a [`Buffer::copy`], which ticks make a chunk at a time. The buffer is complete once
    /// the edit is written.
    pub fn queue_copy(
        &self,
        engine: &Engine,
        buffer: &Buffer,
        region: Cuboid,
        without: Without,
        options: EditOptions,
    ) -> Result<Edit> {
        let (world, buffer) = (self.handle(engine)?, buffer.handle(engine)?);
        let (region, without, flags) = (region.raw(), without.raw(), options.raw());
        let edit = ask!(engine, edit.queue_copy(buffer, world, &region, without, flags) -> 0)?;
        Ok(self.adopt_edit(engine, edit))
    }

    /// Likewise a [`Buffer::replace`].
    pub fn queue_replace(
        &self,
        engine: &Engine,
        buffer: &Buffer,
        region: Cuboid,
        old: u32,
        new: u32,
        options: EditOptions,
    ) -> Result<Edit> {
        let (world, buffer) = (self.handle(engine)?, buffer.handle(engine)?);
        let (region, flags) = (region.raw(), options.raw());
        let edit = ask!(engine, edit.queue_replace(buffer, world, &region, old, new, flags) -> 0)?;
        Ok(self.adopt_edit(engine, edit))
    }

    /// Reads what [`Edit::save`] wrote, ready for undo or redo.
    pub fn load_edit(&self, engine: &Engine, bytes: &[u8]) -> Result<Edit> {
        let (world, first, length) = (self.handle(engine)?, bytes.as_ptr(), bytes.len() as u64);
        Ok(self.adopt_edit(engine, ask!(engine, edit.load_edit(world, first.cast(), length) -> 0)?))
    }
}

impl Edit {
    /// As in its events.
    pub fn id(&self) -> EditId {
        EditId(self.0.id())
    }

    /// Writes the rest of the run now, with no budget; ticks then light it. It needs the world to
    /// itself, and fails with [`Busy`](crate::Status::Busy) during another thread's call.
    pub fn sync(&self, engine: &Engine) -> Result<()> {
        call!(engine, edit.sync(self.0.handle(engine)?))
    }

    /// Stops the run between two chunks.
    pub fn cancel(&self, engine: &Engine) -> Result<()> {
        call!(engine, edit.cancel(self.0.handle(engine)?))
    }

    /// Queues the return of what the edit found. It skips cells that others have changed since.
    pub fn undo(&self, engine: &Engine, options: EditOptions) -> Result<()> {
        call!(engine, edit.undo(self.0.handle(engine)?, options.raw()))
    }

    /// Queues the edit again wherever it has been undone, or was never written.
    pub fn redo(&self, engine: &Engine, options: EditOptions) -> Result<()> {
        call!(engine, edit.redo(self.0.handle(engine)?, options.raw()))
    }

    /// How its latest run stands.
    pub fn info(&self, engine: &Engine) -> Result<EditInfo> {
        let raw =
            ask!(engine, edit.edit_info(self.0.handle(engine)?) -> sized!(wick_edit_info {}))?;
        Ok(EditInfo {
            run: Run::from_raw(raw.run),
            phase: match raw.phase {
                sys::WICK_PHASE_WRITING => Phase::Writing,
                sys::WICK_PHASE_WRITTEN => Phase::Written,
                sys::WICK_PHASE_CANCELLED => Phase::Cancelled,
                _ => Phase::Failed,
            },
            lit: raw.lit != 0,
            chunks: raw.chunks,
            chunks_done: raw.chunks_done,
            chunks_waiting: raw.chunks_waiting,
            skipped_cells: raw.skipped_cells,
        })
    }

    /// Writes the edit, its undo and its progress. It needs the world as [`sync`](Self::sync) does.
    pub fn save(&self, engine: &Engine, out: impl Write) -> Result<()> {
        let edit = self.0.handle(engine)?;
        writing(engine, out, |write, to| call!(engine, edit.save_edit(edit, write, to)))
    }
}

//! Light from blocks alone, with nothing kept.

use crate::callback::Context;
use crate::ffi::{count, flag, slice, stride};
use crate::{
    cell_index, sys, BlockPos, ChunkPos, Dimension, Engine, LightArray, LightKind, Result,
    SectionLight, Supplier, Supply, View,
};
use std::ffi::c_void;
use std::ops::Range;

/// The light of one chunk, from the section below the world to the one above it. It is lent to a
/// job's callback.
#[derive(Clone, Copy, Debug)]
pub struct LitChunk<'a>(&'a sys::wick_chunk_light);

impl<'a> LitChunk<'a> {
    /// Which chunk it is.
    #[inline]
    pub fn position(&self) -> ChunkPos {
        [self.0.x, self.0.z]
    }

    /// The y of its sections.
    #[inline]
    pub fn section_range(&self) -> Range<i32> {
        self.0.first_section..self.0.first_section + self.0.section_count as i32
    }

    /// The light of those, from the lowest.
    #[inline]
    pub fn sections(&self, kind: LightKind) -> impl ExactSizeIterator<Item = SectionLight<'a>> {
        let (raw, kind) = (self.0, kind as usize);
        let levels = unsafe { slice(raw.levels[kind], raw.section_count) };
        let arrays = unsafe { slice(raw.arrays[kind], raw.section_count) };
        let sections = levels.iter().zip(arrays);
        sections.map(|(level, array)| unsafe { SectionLight::from_raw((*level).into(), *array) })
    }

    /// The level at a position in this chunk, unless its y lies outside those sections.
    pub fn level(&self, kind: LightKind, at: BlockPos) -> Option<u8> {
        let entry = usize::try_from((at[1] >> 4) - self.0.first_section).ok()?;
        Some(self.sections(kind).nth(entry)?.level(cell_index(at)))
    }
}

type Deliver = unsafe extern "C" fn(*mut c_void, *const sys::wick_chunk_light) -> sys::wick_status;

impl Engine {
    /// Lights one section with nothing around it, and open sky above. `array` is room for the result.
    pub fn light_section<'a>(
        &self,
        blocks: View<'_>,
        kind: LightKind,
        entered_face: bool,
        array: &'a mut LightArray,
    ) -> Result<SectionLight<'a>> {
        let (flags, room) = (flag(entered_face, sys::WICK_WORLD_ENTERED_FACE), array.as_mut_ptr());
        let level = ask!(self, light.light_section(&blocks.raw(), kind as u32, flags, room) -> 0)?;
        Ok(SectionLight::new(level, array))
    }

    /// Lights chunks from their blocks and their neighbours', on this thread, and delivers each
    /// once, in no set order. Chunks that adjoin are several times faster together than alone.
    pub fn light_chunks<F: FnMut(LitChunk<'_>) -> Result<()>>(
        &self,
        dimension: Dimension,
        supplier: &impl Supplier,
        chunks: &[ChunkPos],
        deliver: F,
    ) -> Result<()> {
        unsafe extern "C" fn run<F: FnMut(LitChunk<'_>) -> Result<()>>(
            context: *mut c_void,
            light: *const sys::wick_chunk_light,
        ) -> sys::wick_status {
            unsafe {
                Context::<F>::run_mut(context, |f| f(LitChunk(&*light)).map(|()| sys::WICK_OK))
            }
        }
        let mut context = Context::new(self, deliver);
        self.run_job(dimension, Supply::new(supplier), chunks, run::<F>, context.as_mut_ptr())
    }

    /// The same on this thread and the engine's workers, all of which acquire and deliver.
    pub fn par_light_chunks<F: Fn(LitChunk<'_>) -> Result<()> + Sync>(
        &self,
        dimension: Dimension,
        supplier: &impl Supplier,
        chunks: &[ChunkPos],
        deliver: F,
    ) -> Result<()> {
        unsafe extern "C" fn run<F: Fn(LitChunk<'_>) -> Result<()>>(
            context: *mut c_void,
            light: *const sys::wick_chunk_light,
        ) -> sys::wick_status {
            unsafe { Context::<F>::run(context, |f| f(LitChunk(&*light)).map(|()| sys::WICK_OK)) }
        }
        let context = Context::new(self, deliver);
        let supply = Supply::new(supplier).concurrent();
        self.run_job(dimension, supply, chunks, run::<F>, context.as_ptr())
    }

    fn run_job(
        &self,
        dimension: Dimension,
        supply: Supply<impl Supplier>,
        chunks: &[ChunkPos],
        deliver: Deliver,
        context: *mut c_void,
    ) -> Result<()> {
        let (supplier, _kept) = supply.finish(self);
        let job = sized!(wick_light_job {
            flags: dimension.flags() & !sys::WICK_WORLD_BOUNDED,
            min_y: dimension.min_y,
            height: dimension.height,
            supplier: &supplier,
            context,
            deliver: Some(deliver),
        });
        let (first, count) = (chunks.as_ptr().cast(), count(chunks)?);
        call!(self, light.light_chunks(&job, first, count, stride::<ChunkPos>()))
    }
}

//! A section's blocks, as they lie in memory.

use crate::ffi::slice;
use crate::{sys, SECTION_CELLS};
use std::ptr::null;

/// An unsigned integer, of which arrays can be lent.
pub trait Word: Copy + sealed::Sealed {}
/// `u16` or `u32`.
pub trait PaletteEntry: Word {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl sealed::Sealed for $word {}
        impl Word for $word {}
    )*};
}
words!(u8, u16, u32, u64);
impl PaletteEntry for u16 {}
impl PaletteEntry for u32 {}

fn bytes_of<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: integers have no padding.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// The states of a section's 4,096 cells, borrowed, in the order of [`cell_index`](crate::cell_index).
///
/// A view that is too short, or indexes past its palette, fails its call with
/// [`BadView`](crate::Status::BadView).
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    bits: u32,
    state: u32,
    data: &'a [u8],
    palette: Option<&'a [u8]>,
    entry_bytes: usize,
}

impl<'a> View<'a> {
    /// One state throughout.
    #[inline]
    pub const fn uniform(state: u32) -> Self {
        Self { bits: 0, state, data: &[], palette: None, entry_bytes: 4 }
    }

    /// A plain array of `u8`, `u16` or `u32`.
    #[inline]
    pub fn plain<W: Word>(cells: &'a [W]) -> Self {
        Self::packed(8 * size_of::<W>() as u32, cells)
    }

    /// Cells of 1 to 32 bits in 64-bit words, lowest first, of which none straddles two words: the
    /// game's packing since 1.16.
    #[inline]
    pub fn packed<W: Word>(bits: u32, words: &'a [W]) -> Self {
        Self { bits, data: bytes_of(words), ..Self::uniform(0) }
    }

    /// Makes the cells indices into a palette of states.
    #[inline]
    pub fn with_palette<E: PaletteEntry>(self, palette: &'a [E]) -> Self {
        Self { palette: Some(bytes_of(palette)), entry_bytes: size_of::<E>(), ..self }
    }

    /// The bits of each cell, or 0 for one state throughout.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The packed cells.
    pub fn words(&self) -> impl ExactSizeIterator<Item = u64> + 'a {
        self.data.chunks_exact(8).map(|word| u64::from_le_bytes(std::array::from_fn(|i| word[i])))
    }

    /// The palette, if the cells are indices.
    pub fn palette(&self) -> Option<impl ExactSizeIterator<Item = u32> + 'a> {
        Some(self.palette?.chunks_exact(self.entry_bytes).map(little_endian))
    }

    /// The state of a cell. `None` if there is no such cell, or the view is bad.
    pub fn get(&self, cell: usize) -> Option<u32> {
        let value = match self.bits {
            _ if cell >= SECTION_CELLS => return None,
            0 if self.palette.is_none() => self.state,
            0 => 0,
            1..=32 => {
                let per_word = (64 / self.bits) as usize;
                let word = self.data.get(cell / per_word * 8..)?.first_chunk()?;
                let word = u64::from_le_bytes(*word) >> (cell % per_word * self.bits as usize);
                word as u32 & (u32::MAX >> (32 - self.bits))
            }
            _ => return None,
        };
        match self.palette {
            Some(all) => all.chunks_exact(self.entry_bytes).nth(value as usize).map(little_endian),
            None => Some(value),
        }
    }

    /// Leaves `size` and `buffer` alone.
    #[inline]
    pub(crate) fn write_to(self, raw: &mut sys::wick_view) {
        let saturate = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        (raw.bits, raw.state) = (self.bits, self.state);
        // The module takes a length of 0 for "long enough", but refuses null.
        raw.data = if self.data.is_empty() { null() } else { self.data.as_ptr().cast() };
        raw.data_bytes = saturate(self.data.len());
        if let Some(palette) = self.palette {
            raw.palette = palette.as_ptr().cast();
            raw.palette_count = saturate(palette.len() >> self.entry_bytes.trailing_zeros());
            raw.palette_entry_bytes = self.entry_bytes as u32;
        }
    }

    pub(crate) fn raw(self) -> sys::wick_view {
        let mut raw = sized!(wick_view {});
        self.write_to(&mut raw);
        raw
    }

    /// # Safety
    /// The module has made `raw`, and keeps what it points to for `'a`.
    pub(crate) unsafe fn from_raw(raw: &sys::wick_view) -> Self {
        let entry_bytes = if raw.palette_entry_bytes == 2 { 2 } else { 4 };
        let words = 64u32.checked_div(raw.bits).map_or(0, |each| 4096u32.div_ceil(each));
        let palette = || unsafe { slice(raw.palette.cast(), raw.palette_count * entry_bytes) };
        Self {
            bits: raw.bits,
            state: raw.state,
            data: unsafe { slice(raw.data.cast(), 8 * words) },
            palette: (!raw.palette.is_null()).then(palette),
            entry_bytes: entry_bytes as usize,
        }
    }
}

fn little_endian(entry: &[u8]) -> u32 {
    entry.iter().rev().fold(0, |value, byte| (value << 8) | u32::from(*byte))
}

//! Turns a supplier's traits into the module's table of callbacks.

use crate::callback::{catch, Context};
use crate::ffi::{count, slice};
use crate::{
    sys, Biomes, Chunk, ChunkBiomes, ChunkCells, ChunkLight, ChunkPayloads, ChunkSections, Engine,
    Error, Layout, LightKind, Result, SectionLight, Supplier, SupplierMut, View, SECTION_CELLS,
};
use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr::null_mut;
use std::sync::Arc;
use sys::wick_status;

/// A supplier, and which of its traits a world is to use. At first it only lends blocks.
pub struct Supply<S> {
    supplier: S,
    table: sys::wick_supplier,
}

impl<S: Supplier> Supply<S> {
    /// To keep a hold on the supplier, give an `Arc` of it.
    pub fn new(supplier: S) -> Self {
        let table = sized!(wick_supplier {
            flags: sys::WICK_SUPPLIER_LASTING_VIEWS,
            acquire: Some(acquire::<S>),
            release: Some(release::<S>),
            view_blocks: Some(view_blocks::<S>),
        });
        Self { supplier, table }
    }

    /// Lets workers acquire chunks too, several at once, within the host's calls.
    pub fn concurrent(mut self) -> Self {
        self.table.flags |= sys::WICK_SUPPLIER_CONCURRENT | sys::WICK_SUPPLIER_CONCURRENT_WRITES;
        self
    }

    /// As that, and lets them read new chunks between the host's calls, so that ticks need not.
    /// Dropping the world waits for those reads, so do not hold a chunk's lock meanwhile.
    pub fn background_reads(mut self) -> Self {
        self.table.flags |= sys::WICK_SUPPLIER_BACKGROUND_READS;
        self.concurrent()
    }

    /// Lends the host's light, which the module then need not keep or compute again.
    pub fn light(mut self) -> Self
    where
        S::Chunk: ChunkLight,
    {
        self.table.view_light = Some(view_light::<S>);
        self
    }

    /// The table, and what must outlive its use.
    pub(crate) fn finish(self, engine: &Engine) -> (sys::wick_supplier, Arc<Context<S>>) {
        let context = Arc::new(Context::new(engine, self.supplier));
        (sys::wick_supplier { context: context.as_ptr(), ..self.table }, context)
    }
}

impl<S: SupplierMut> Supply<S> {
    fn writable(mut self) -> Self {
        self.table.acquire = Some(acquire_either::<S>);
        self
    }

    /// Lets edits write single cells. This or [`sections`](Self::sections) is enough; with both,
    /// the module picks the cheaper.
    pub fn cells(mut self) -> Self
    where
        S::Chunk: ChunkCells,
    {
        self.table.write_cells = Some(write_cells::<S>);
        self.writable()
    }

    /// Lets edits write whole sections, packed as the host keeps them.
    pub fn sections(mut self, layout: Layout) -> Self
    where
        S::Chunk: ChunkSections,
    {
        self.table.write_section = Some(write_section::<S>);
        self.table.least_bits = layout.least_bits;
        self.table.most_bits = layout.most_bits;
        self.table.direct_bits = layout.direct_bits;
        self.writable()
    }

    /// Lets edits read and write biomes.
    pub fn biomes(mut self) -> Self
    where
        S::Chunk: ChunkBiomes,
    {
        self.table.read_biomes = Some(read_biomes::<S>);
        self.table.write_biomes = Some(write_biomes::<S>);
        self.writable()
    }

    /// Lets edits read and write payloads.
    pub fn payloads(mut self) -> Self
    where
        S::Chunk: ChunkPayloads,
    {
        self.table.list_payloads = Some(list_payloads::<S>);
        self.table.write_payload = Some(write_payload::<S>);
        self.writable()
    }

    /// Asks for heightmaps after edits: a bit for each kind that the host keeps.
    pub fn heightmaps(mut self, kinds: u8) -> Self {
        self.table.heightmaps = kinds.into();
        self
    }
}

/// What the module holds of an acquired chunk. `G` is the host's guard, whose type has no name, so
/// only `end` knows it, and all else sees a `Loan<C, ()>`.
#[repr(C)]
struct Loan<C, G> {
    chunk: *mut C,
    is_writable: bool,
    end: unsafe fn(*mut c_void),
    guard: G,
}

/// Dereferences the guard only once it lies where it will stay, as the chunk may be inside it.
#[inline]
unsafe fn lend<C, G>(
    guard: Option<G>,
    is_writable: bool,
    find_chunk: impl FnOnce(&mut G) -> *mut C,
    out: *mut *mut c_void,
) -> Result<wick_status> {
    unsafe fn end<C, G>(loan: *mut c_void) {
        drop(unsafe { Box::from_raw(loan.cast::<Loan<C, G>>()) });
    }
    let Some(guard) = guard else { return Ok(sys::WICK_ABSENT) };
    let loan = Loan { chunk: null_mut(), is_writable, end: end::<C, G>, guard };
    let loan = Box::into_raw(Box::new(loan));
    match catch(|| Ok(find_chunk(unsafe { &mut (*loan).guard }))) {
        Ok(chunk) => unsafe { ((*loan).chunk, *out) = (chunk, loan.cast()) },
        Err(panic) => {
            unsafe { end::<C, G>(loan.cast()) }; // the module releases only after a success
            return Err(panic);
        }
    }
    Ok(sys::WICK_OK)
}

unsafe extern "C" fn acquire<S: Supplier>(
    context: *mut c_void,
    x: i32,
    z: i32,
    _access: u32,
    out: *mut *mut c_void,
) -> wick_status {
    fn find<G: Deref<Target: Sized>>(guard: &mut G) -> *mut G::Target {
        std::ptr::from_ref(&**guard).cast_mut()
    }
    unsafe { Context::<S>::run(context, |host| lend(host.acquire([x, z])?, false, find, out)) }
}

unsafe extern "C" fn acquire_either<S: SupplierMut>(
    context: *mut c_void,
    x: i32,
    z: i32,
    access: u32,
    out: *mut *mut c_void,
) -> wick_status {
    fn find<G: DerefMut<Target: Sized>>(guard: &mut G) -> *mut G::Target {
        &mut **guard
    }
    unsafe {
        if access == sys::WICK_ACCESS_READ {
            return acquire::<S>(context, x, z, access, out);
        }
        Context::<S>::run(context, |host| lend(host.acquire_mut([x, z])?, true, find, out))
    }
}

unsafe extern "C" fn release<S: Supplier>(_context: *mut c_void, loan: *mut c_void) {
    // The ABI has no way for this to fail.
    let _ = catch(|| {
        unsafe { ((*loan.cast::<Loan<S::Chunk, ()>>()).end)(loan) };
        Ok(())
    });
}

#[inline]
unsafe fn read<S: Supplier>(
    context: *mut c_void,
    loan: *mut c_void,
    body: impl FnOnce(&S::Chunk) -> Result<wick_status>,
) -> wick_status {
    unsafe { Context::<S>::run(context, |_| body(&*(*loan.cast::<Loan<S::Chunk, ()>>()).chunk)) }
}

unsafe fn write<S: Supplier>(
    context: *mut c_void,
    loan: *mut c_void,
    body: impl FnOnce(&mut S::Chunk) -> Result<()>,
) -> wick_status {
    unsafe {
        Context::<S>::run(context, |_| match *loan.cast::<Loan<S::Chunk, ()>>() {
            Loan { chunk, is_writable: true, .. } => body(&mut *chunk).map(|()| sys::WICK_OK),
            _ => Err(Error::host("the chunk was lent only for reading")),
        })
    }
}

unsafe extern "C" fn view_blocks<S: Supplier>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    raw: *mut sys::wick_view,
) -> wick_status {
    unsafe {
        let raw = &mut *raw;
        read::<S>(context, loan, |chunk| {
            if let Some(view) = chunk.view(section_y) {
                view.write_to(raw);
            } else {
                raw.buffer.write_bytes(0, SECTION_CELLS); // it is not initialised
                chunk.copy_states(section_y, &mut *raw.buffer.cast())?;
                (raw.bits, raw.data) = (32, raw.buffer.cast());
            }
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn view_light<S: Supplier<Chunk: ChunkLight>>(
    context: *mut c_void,
    loan: *mut c_void,
    kind: u32,
    section_y: i32,
    array: *mut *const u8,
    level: *mut u32,
) -> wick_status {
    unsafe {
        read::<S>(context, loan, |chunk| {
            match LightKind::from_raw(kind).and_then(|kind| chunk.light(kind, section_y)) {
                Some(SectionLight::Mixed(nibbles)) => *array = nibbles.as_ptr(),
                Some(SectionLight::Uniform(all)) => *level = all.into(),
                None => return Ok(sys::WICK_ABSENT),
            }
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn write_cells<S: Supplier<Chunk: ChunkCells>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    cells: *const u16,
    states: *const u32,
    count: u32,
) -> wick_status {
    unsafe {
        write::<S>(context, loan, |chunk| {
            chunk.write_cells(section_y, slice(cells, count), slice(states, count))
        })
    }
}

unsafe extern "C" fn write_section<S: Supplier<Chunk: ChunkSections>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    raw: *const sys::wick_view,
) -> wick_status {
    unsafe {
        write::<S>(context, loan, |chunk| chunk.write_section(section_y, View::from_raw(&*raw)))
    }
}

unsafe extern "C" fn read_biomes<S: Supplier<Chunk: ChunkBiomes>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    biomes: *mut u32,
) -> wick_status {
    unsafe {
        read::<S>(context, loan, |chunk| {
            biomes.cast::<Biomes>().write(chunk.biomes(section_y)?);
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn write_biomes<S: Supplier<Chunk: ChunkBiomes>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    biomes: *const u32,
) -> wick_status {
    unsafe { write::<S>(context, loan, |chunk| chunk.write_biomes(section_y, &*biomes.cast())) }
}

unsafe extern "C" fn list_payloads<S: Supplier<Chunk: ChunkPayloads>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    take: sys::wick_payload_fn,
    taker: *mut c_void,
) -> wick_status {
    let Some(take) = take else { return sys::WICK_INVALID };
    unsafe {
        read::<S>(context, loan, |chunk| {
            for (cell, payload) in chunk.payloads(section_y)? {
                let bytes = payload.as_ref();
                match take(taker, cell.into(), bytes.as_ptr().cast(), count(bytes)?) {
                    sys::WICK_OK => {}
                    failure => return Ok(failure),
                }
            }
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn write_payload<S: Supplier<Chunk: ChunkPayloads>>(
    context: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    cell: u32,
    bytes: *const c_void,
    length: u32,
) -> wick_status {
    unsafe {
        write::<S>(context, loan, |chunk| {
            chunk.write_payload(section_y, cell as u16, slice(bytes.cast(), length))
        })
    }
}

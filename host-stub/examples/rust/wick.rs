//! The part of `abi/wick/` that this host needs. Each struct and table opens with its size, so a
//! binding may stop after the last field that it uses.

use std::ffi::{c_void, CStr, CString};
use std::mem::{size_of, transmute};
use std::os::raw::{c_char, c_int};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::null_mut;

pub type Status = i32;
pub const OK: Status = 0;
pub const ABSENT: Status = 3;
pub const HOST_FAILED: Status = 5;

const ABI_MAJOR: u32 = 1;
pub const SUPPLIER_CONCURRENT: u32 = 1;
pub const BLOCK_LIGHT: usize = 0;
pub const SKY_LIGHT: usize = 1;
pub const SECTION_CELLS: usize = 4096;

/// The value for the `size` field of a `T`.
pub fn size<T>() -> u32 {
    size_of::<T>() as u32
}

pub fn cell_index(x: i32, y: i32, z: i32) -> usize {
    (((y & 15) << 8) | ((z & 15) << 4) | (x & 15)) as usize
}

/// Runs the body of a callback. No panic may cross the module, so one becomes a status.
pub fn guard(body: impl FnOnce() -> Status) -> Status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(HOST_FAILED)
}

#[repr(C)]
struct Error {
    status: Status,
    message: [c_char; 508],
}

#[repr(C)]
pub struct BlockInfo {
    pub size: u32,
    pub emission: u32,
    pub opacity: u32,
}

pub type Describe = unsafe extern "C" fn(*mut c_void, u32, *mut BlockInfo) -> Status;

#[repr(C)]
struct Registry {
    size: u32,
    context: *mut c_void,
    describe: Describe,
}

#[repr(C)]
struct EngineOptions {
    size: u32,
    workers: u32,
    kept_bytes: u64,
    registry: *const Registry,
}

#[repr(C)]
pub struct View {
    pub size: u32,
    pub bits: u32,
    pub state: u32,
    pub data_bytes: u32,
    pub data: *const c_void,
    pub palette: *const c_void,
    pub palette_count: u32,
}

#[repr(C)]
pub struct Supplier {
    pub size: u32,
    pub flags: u32,
    pub context: *mut c_void,
    pub acquire: unsafe extern "C" fn(*mut c_void, i32, i32, u32, *mut *mut c_void) -> Status,
    pub release: unsafe extern "C" fn(*mut c_void, *mut c_void),
    pub view_blocks: unsafe extern "C" fn(*mut c_void, *mut c_void, i32, *mut View) -> Status,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChunkPos {
    pub x: i32,
    pub z: i32,
}

/// Only the module makes one, and lends it for the length of a delivery.
#[repr(C)]
pub struct ChunkLight {
    size: u32,
    pub x: i32,
    pub z: i32,
    first_section: i32,
    section_count: u32,
    levels: [*const u8; 2],
    arrays: [*const *const u8; 2],
}

impl ChunkLight {
    pub fn level(&self, kind: usize, x: i32, y: i32, z: i32) -> u8 {
        let section = ((y >> 4) - self.first_section) as usize;
        assert!(section < self.section_count as usize);
        let cell = cell_index(x, y, z);
        // SAFETY: both lists have `section_count` entries, and an array has a nibble for each cell.
        unsafe {
            let array = *self.arrays[kind].add(section);
            if array.is_null() {
                *self.levels[kind].add(section)
            } else {
                (*array.add(cell / 2) >> (cell % 2 * 4)) & 15
            }
        }
    }
}

#[repr(C)]
pub struct LightJob {
    pub size: u32,
    pub flags: u32,
    pub min_y: i32,
    pub height: u32,
    pub supplier: *const Supplier,
    pub context: *mut c_void,
    pub deliver: unsafe extern "C" fn(*mut c_void, *const ChunkLight) -> Status,
}

type RawEngine = *mut c_void;

#[repr(C)]
struct CoreApi {
    size: u32,
    minor: u32,
    find_table: unsafe extern "C" fn(*const c_char) -> *const c_void,
    create_engine: unsafe extern "C" fn(*const EngineOptions, *mut RawEngine, *mut Error) -> Status,
    destroy_engine: unsafe extern "C" fn(RawEngine, *mut Error) -> Status,
}

#[repr(C)]
struct LightApi {
    size: u32,
    light_section: *const c_void,
    light_chunk: unsafe extern "C" fn(RawEngine, *const LightJob, i32, i32, *mut Error) -> Status,
    light_chunks: LightChunks,
}

type LightChunks = unsafe extern "C" fn(
    engine: RawEngine,
    job: *const LightJob,
    chunks: *const ChunkPos,
    count: u32,
    stride: u32,
    error: *mut Error,
) -> Status;

type Entry = unsafe extern "C" fn(major: u32) -> *const c_void;

const RTLD_NOW: c_int = 2;

extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
}

fn c_string(text: &str) -> Result<CString, String> {
    CString::new(text).map_err(|cause| cause.to_string())
}

unsafe fn string(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

/// Makes a call that takes an error last, and turns a failure into its message.
fn checked(call: impl FnOnce(*mut Error) -> Status) -> Result<(), String> {
    let mut error = Error {
        status: OK,
        message: [0; 508],
    };
    match call(&mut error) {
        OK => Ok(()),
        // SAFETY: the message is terminated.
        _ => Err(unsafe { string(error.message.as_ptr()) }),
    }
}

/// Takes a table of the module's, if it is there and has all the calls of `T`.
unsafe fn table<T>(found: *const c_void, name: &str) -> Result<&'static T, String> {
    if found.is_null() || *found.cast::<u32>() < size::<T>() {
        return Err(format!("the module does not serve {name}"));
    }
    Ok(&*found.cast())
}

/// An engine. Its module stays loaded until the process ends; `loader.h` shows how to swap one.
pub struct Engine {
    raw: RawEngine,
    core: &'static CoreApi,
    light: &'static LightApi,
}

// SAFETY: any number of threads may make the stateless calls at once, and there are no others here.
unsafe impl Sync for Engine {}

impl Engine {
    /// # Safety
    /// `path` must name a module that can be trusted, and `describe` gets no context.
    pub unsafe fn open(path: &str, workers: u32, describe: Describe) -> Result<Self, String> {
        let library = dlopen(c_string(path)?.as_ptr(), RTLD_NOW);
        if library.is_null() {
            return Err(string(dlerror()));
        }
        let symbol = dlsym(library, c_string("wick_entry")?.as_ptr());
        let entry = transmute::<*mut c_void, Option<Entry>>(symbol).ok_or("not a Wick module")?;
        let core: &CoreApi = table(entry(ABI_MAJOR), "this ABI major")?;
        let name = "wick.light/1";
        let light = table((core.find_table)(c_string(name)?.as_ptr()), name)?;

        let registry = Registry {
            size: size::<Registry>(),
            context: null_mut(),
            describe,
        };
        let options = EngineOptions {
            size: size::<EngineOptions>(),
            workers,
            kept_bytes: 0,
            registry: &registry,
        };
        let mut raw = null_mut();
        checked(|error| (core.create_engine)(&options, &mut raw, error))?;
        Ok(Self { raw, core, light })
    }

    /// # Safety
    /// The job's supplier and contexts must be valid, and what their callbacks expect.
    pub unsafe fn light_chunk(&self, job: &LightJob, at: ChunkPos) -> Result<(), String> {
        checked(|error| (self.light.light_chunk)(self.raw, job, at.x, at.z, error))
    }

    /// # Safety
    /// As for `light_chunk`.
    pub unsafe fn light_chunks(&self, job: &LightJob, set: &[ChunkPos]) -> Result<(), String> {
        let count = u32::try_from(set.len()).map_err(|_| "too many chunks")?;
        let stride = size::<ChunkPos>();
        checked(|error| {
            (self.light.light_chunks)(self.raw, job, set.as_ptr(), count, stride, error)
        })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // SAFETY: `&mut self` shows that no other call runs.
        unsafe { (self.core.destroy_engine)(self.raw, null_mut()) };
    }
}

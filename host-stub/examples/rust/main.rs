//! A host in Rust that keeps a byte for each cell and a palette for each section, and lends them
//! to several threads without a copy: first to the engine's workers, then to threads of its own.
//!
//!     rustc --edition 2021 -O host-stub/examples/rust/main.rs -o palettes
//!     ./palettes build/module/libwick.so

mod wick;

use std::collections::HashMap;
use std::ffi::c_void;
use std::process::ExitCode;
use std::sync::{Mutex, RwLock, RwLockReadGuard};
use std::thread;
use wick::{guard, size, ChunkPos, Engine, Status};

const AIR: u32 = 0;
const STONE: u32 = 1;
const WATER: u32 = 86;
const LANTERN: u32 = 10_724;

const SECTIONS: usize = 2;
const SIDE: i32 = 24; // of the world, in chunks
const THREADS: usize = 4;

struct Section {
    palette: Vec<u32>,
    indices: [u8; wick::SECTION_CELLS], // by y, then z, then x
}

/// `None` is a section of air.
type Chunk = [Option<Box<Section>>; SECTIONS];
type World = HashMap<ChunkPos, RwLock<Chunk>>;
/// What `acquire` hands the module: the lock stays held until `release`, on the same thread.
type Loan<'a> = RwLockReadGuard<'a, Chunk>;

/// The block and sky light of one cell of each chunk. A server would copy the arrays instead.
type Samples = Mutex<HashMap<ChunkPos, (u8, u8)>>;

/// Four layers of stone under four of water. Every third chunk has a lantern at its east edge.
fn generate(at: ChunkPos) -> Chunk {
    let mut indices = [0; wick::SECTION_CELLS];
    indices[..4 * 256].fill(1);
    indices[4 * 256..8 * 256].fill(2);
    let mut palette = vec![AIR, STONE, WATER];
    if at.x % 3 == 0 {
        indices[wick::cell_index(15, 4, 3)] = palette.len() as u8;
        palette.push(LANTERN);
    }
    [Some(Box::new(Section { palette, indices })), None]
}

unsafe extern "C" fn describe(_: *mut c_void, state: u32, info: *mut wick::BlockInfo) -> Status {
    ((*info).emission, (*info).opacity) = match state {
        AIR => (0, 0),
        STONE => (0, 15),
        WATER => (0, 1),
        LANTERN => (15, 15),
        _ => return wick::ABSENT,
    };
    wick::OK
}

unsafe extern "C" fn acquire(
    world: *mut c_void,
    x: i32,
    z: i32,
    _access: u32,
    loan: *mut *mut c_void,
) -> Status {
    guard(|| match (*world.cast::<World>()).get(&ChunkPos { x, z }) {
        Some(chunk) => {
            *loan = Box::into_raw(Box::new(chunk.read().unwrap())).cast();
            wick::OK
        }
        None => wick::ABSENT,
    })
}

unsafe extern "C" fn release(_: *mut c_void, loan: *mut c_void) {
    drop(Box::from_raw(loan.cast::<Loan>()));
}

unsafe extern "C" fn view_blocks(
    _: *mut c_void,
    loan: *mut c_void,
    section_y: i32,
    view: *mut wick::View,
) -> Status {
    guard(|| {
        let (chunk, view) = (&*loan.cast::<Loan>(), &mut *view);
        match &chunk[section_y as usize] {
            Some(section) => {
                view.bits = 8;
                view.data = section.indices.as_ptr().cast();
                view.data_bytes = section.indices.len() as u32;
                view.palette = section.palette.as_ptr().cast();
                view.palette_count = section.palette.len() as u32;
            }
            None => view.state = AIR,
        }
        wick::OK
    })
}

unsafe extern "C" fn deliver(samples: *mut c_void, light: *const wick::ChunkLight) -> Status {
    guard(|| {
        let (samples, light) = (&*samples.cast::<Samples>(), &*light);
        let (x, z) = (light.x, light.z);
        let level = |kind| light.level(kind, 1, 4, 3);
        let sample = (level(wick::BLOCK_LIGHT), level(wick::SKY_LIGHT));
        samples.lock().unwrap().insert(ChunkPos { x, z }, sample);
        wick::OK
    })
}

/// Calls `work` with a job that reads `world` and fills `samples`, from any number of threads.
fn with_job<T>(world: &World, samples: &Samples, work: impl FnOnce(&wick::LightJob) -> T) -> T {
    let supplier = wick::Supplier {
        size: size::<wick::Supplier>(),
        flags: wick::SUPPLIER_CONCURRENT,
        context: world as *const World as *mut c_void,
        acquire,
        release,
        view_blocks,
    };
    work(&wick::LightJob {
        size: size::<wick::LightJob>(),
        flags: 0,
        min_y: 0,
        height: 16 * SECTIONS as u32,
        supplier: &supplier,
        context: samples as *const Samples as *mut c_void,
        deliver,
    })
}

/// Prints how many chunks were lit, and the samples of the first four along x.
fn print(title: &str, samples: &Samples) {
    let samples = samples.lock().unwrap();
    print!("{title}: {} chunks", samples.len());
    for x in 0..4 {
        let (block, sky) = samples[&ChunkPos { x, z: 0 }];
        print!(", block {block} sky {sky}");
    }
    println!();
}

fn run(path: &str) -> Result<(), String> {
    let positions: Vec<ChunkPos> = (0..SIDE)
        .flat_map(|z| (0..SIDE).map(move |x| ChunkPos { x, z }))
        .collect();
    let chunks = positions.iter().map(|&at| (at, RwLock::new(generate(at))));
    let world: World = chunks.collect();
    // SAFETY: the user vouches for the module. Below, every job comes from `with_job`.
    let engine = unsafe { Engine::open(path, THREADS as u32, describe) }?;

    // One call, which the engine shares among its workers.
    let samples = Samples::default();
    with_job(&world, &samples, |job| unsafe {
        engine.light_chunks(job, &positions)
    })?;
    print("the engine's workers", &samples);

    // A call for each chunk, from the host's threads at once.
    let samples = Samples::default();
    let light_each = |share: &[ChunkPos]| {
        with_job(&world, &samples, |job| {
            let light_one = |&at| unsafe { engine.light_chunk(job, at) };
            share.iter().try_for_each(light_one)
        })
    };
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for share in positions.chunks(positions.len() / THREADS) {
            threads.push(scope.spawn(|| light_each(share)));
        }
        threads.into_iter().try_for_each(|it| it.join().unwrap())
    })?;
    print("the host's threads", &samples);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments.len() != 2 {
        eprintln!("usage: palettes MODULE");
        return ExitCode::from(2);
    }
    if let Err(cause) = run(&arguments[1]) {
        eprintln!("palettes: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

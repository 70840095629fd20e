//! What safe code can try, and must survive.

use crate::host::*;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, RwLock};
use wick::{LightKind::Block, *};

/// Runs a hook before each loan.
struct Hooked<F>(Arc<Server>, F);

impl<F: Fn() -> Result<()> + Send + Sync> Supplier for Hooked<F> {
    type Chunk = Column;

    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = Column>>> {
        self.1()?;
        self.0.acquire(at)
    }
}

#[test]
fn bad_views_are_refused() -> Result<()> {
    let (engine, cells) = (engine(), [1u16; SECTION_CELLS]);
    let (store, buffer) = (store(&engine), Buffer::new(&engine)?);
    for view in [
        View::plain::<u16>(&[]),
        View::plain(&cells[1..]),
        View::packed(17, &cells),
        View::packed(33, &[0u64; SECTION_CELLS]),
        View::plain(&[0u64; SECTION_CELLS]),
        View::plain(&cells).with_palette::<u32>(&[]),
        View::plain(&cells).with_palette(&[STONE]),
        View::uniform(0).with_palette::<u16>(&[]),
    ] {
        assert_eq!(view.get(SECTION_CELLS - 1), None);
        let mut array = [0; LIGHT_BYTES];
        assert_fails(engine.light_section(view, Block, false, &mut array), Status::BadView, "");
        assert_fails(store.set_section(&engine, [0; 3], view), Status::BadView, "");
        assert_fails(buffer.set_section(&engine, [0; 3], view), Status::BadView, "");
    }

    let cells = Dense { indices: &cells, palette: None, skipped: None };
    for max in [[15, 16, 15], [i32::MAX; 3], [-5; 3]] {
        let result = buffer.set_box(&engine, List::Blocks, Cuboid { min: [0; 3], max }, cells);
        assert_fails(result, Status::BadView, "4096 indices");
    }
    let reversed = Cuboid { min: [0; 3], max: [-5; 3] };
    let no_cells = Dense { indices: &[0u16; 0], ..cells };
    assert_fails(buffer.set_box(&engine, List::Blocks, reversed, no_cells), Status::Invalid, "");
    let region = Cuboid { min: [0; 3], max: [15; 3] };
    let no_palette = Dense { palette: Some(&[]), ..cells };
    assert_fails(buffer.set_box(&engine, List::Blocks, region, no_palette), Status::BadView, "");
    assert!(buffer.get_box(&engine, List::Blocks, region, 0, &mut [0; 4095]).is_err());
    let level = Some(SectionLight::Uniform(16));
    assert_fails(store.set_light(&engine, Block, [0; 3], level), Status::Invalid, "16");
    Ok(())
}

#[test]
fn panics_and_errors_in_callbacks_fail_the_call() -> Result<()> {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("the payload was dropped");
        }
    }
    let (engine, mode) = (engine(), Arc::new(AtomicU32::new(0)));
    let hook = {
        let mode = mode.clone();
        move || match mode.load(SeqCst) {
            1 => panic!("no chunk today"),
            2 => std::panic::panic_any(Bomb),
            3 => Err(Error::host("the disk is gone")),
            _ => Ok(()),
        }
    };
    let server = Server::new();
    let mut world = published(&engine, Supply::new(Hooked(server.clone(), hook)).concurrent());
    server.set([1, 1, 1], TORCH);
    world.block_changed(&engine, [1, 1, 1])?;
    for (now, cause) in [(1, "it panicked: no chunk today"), (2, "panicked"), (3, "disk is gone")] {
        mode.store(now, SeqCst);
        assert_fails(world.tick(&engine, Tick::SETTLE), Status::HostFailed, cause);
    }
    let (failed, error) = engine.tick_worlds(Tick::SETTLE)?.failure.unwrap();
    assert_eq!((failed, error.status()), (world.id(), Status::HostFailed));
    mode.store(0, SeqCst);
    settle(&engine, &mut world);
    assert_eq!(world.level(&engine, Block, [1, 1, 2])?, Some(13));

    let result = engine.par_light_chunks(DIMENSION, &server, &CHUNKS, |_| panic!("on any thread"));
    assert_fails(result, Status::HostFailed, "on any thread");
    let full = store(&engine).pack(&engine, PackLevel::Fast, &mut [0; 4][..]);
    assert_fails(full, Status::HostFailed, "failed to write whole buffer");
    Ok(())
}

#[test]
fn panics_in_a_registry_a_log_and_a_guard_stay_there() {
    struct Odd;
    impl Registry for Odd {
        fn describe(&self, state: u32, _: BlockInfo) -> Result<Option<BlockInfo>> {
            assert!(state != 7, "seven");
            Ok(None)
        }
    }
    struct Guard;
    impl Chunk for Guard {
        fn view(&self, _: i32) -> Option<View<'_>> {
            Some(View::uniform(8))
        }
    }
    impl Drop for Guard {
        fn drop(&mut self) {
            panic!("in a release");
        }
    }
    impl Supplier for Odd {
        type Chunk = Guard;
        fn acquire(&self, _: ChunkPos) -> Result<Option<impl Deref<Target = Guard>>> {
            Ok(Some(Box::new(Guard)))
        }
    }
    static LINES: Mutex<Vec<(LogLevel, String)>> = Mutex::new(Vec::new());
    let log = |level, line: &str| {
        LINES.lock().unwrap().push((level, line.into()));
        panic!("in the log");
    };
    let engine = open(EngineOptions { log: Some(Box::new(log)), ..options(Odd) });
    assert_fails(engine.describe_state(7), Status::HostFailed, "seven");
    engine.light_chunks(DIMENSION, &Odd, &[[0, 0]], |_| Ok(())).unwrap();
    let expected = "state 8 is unknown, and counts as transparent".to_string();
    assert_eq!(*LINES.lock().unwrap(), [(LogLevel::Warning, expected)]);
    let packed = store(&engine).pack(&engine, PackLevel::Fast, Vec::new());
    assert_fails(packed, Status::HostFailed, "does not implement name_of");
}

#[test]
fn a_loan_that_panics_when_it_is_dereferenced_still_ends() {
    struct Broken(Arc<Server>);
    impl Deref for Broken {
        type Target = Column;
        fn deref(&self) -> &Column {
            panic!("in deref");
        }
    }
    impl Supplier for Broken {
        type Chunk = Column;
        fn acquire(&self, _: ChunkPos) -> Result<Option<impl Deref<Target = Column>>> {
            Ok(Some(Broken(self.0.clone())))
        }
    }
    let supplier = Broken(Server::new());
    let result = engine().light_chunks(DIMENSION, &supplier, &[[0, 0]], |_| Ok(()));
    assert_fails(result, Status::HostFailed, "in deref");
    assert_eq!(Arc::strong_count(&supplier.0), 1);
}

#[test]
fn a_callback_may_make_notices_and_nothing_else() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let (world, buffer) = (published(&engine, Supply::new(server.clone())), Buffer::new(&engine)?);
    let hooked = Hooked(server, || {
        assert_fails(buffer.set_block(&engine, [0; 3], STONE), Status::Busy, "supplier");
        assert_fails(world.read_level(&engine, Block, [0; 3]), Status::Busy, "");
        assert_fails(unsafe { engine.prepare_swap(&module()) }, Status::Busy, "");
        world.block_changed(&engine, [0; 3])
    });
    engine.light_chunks(DIMENSION, &hooked, &[[0, 0]], |_| Ok(()))
}

#[test]
fn a_world_that_its_own_callback_drops_ends_after_the_call() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let slot = Arc::new(Mutex::new(None));
    let hook = {
        let slot = slot.clone();
        move || {
            drop::<Option<World>>(slot.lock().unwrap().take());
            Ok(())
        }
    };
    let world = published(&engine, Supply::new(Hooked(server.clone(), hook)));
    world.chunk_changed(&engine, [0, 0])?;
    *slot.lock().unwrap() = Some(world);
    assert_eq!(engine.tick_worlds(Tick::SETTLE)?.failure, None);
    assert_eq!(Arc::strong_count(&server), 1);
    Ok(())
}

#[test]
fn worlds_are_dropped_while_another_thread_ticks_them_all() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let worlds = [(); 40].map(|()| published(&engine, Supply::new(server.clone()).concurrent()));
    std::thread::scope(|scope| {
        let dropper = scope.spawn(|| {
            worlds.into_iter().try_for_each(|world| {
                CHUNKS.into_iter().try_for_each(|chunk| world.chunk_changed(&engine, chunk))?;
                std::thread::yield_now();
                Ok::<_, Error>(())
            })
        });
        while !dropper.is_finished() {
            assert_eq!(engine.tick_worlds(Tick::SETTLE)?.failure, None);
        }
        dropper.join().unwrap()
    })?;
    engine.tick_worlds(Tick::SETTLE)?;
    assert_eq!(Arc::strong_count(&server), 1);
    Ok(())
}

#[test]
fn events_stay_whole_while_tick_worlds_changes_their_light() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let mut world = published(&engine, Supply::new(server.clone()));
    let shared = world.share();
    let set = |state| {
        server.set([8, 8, 8], state);
        shared.block_changed(&engine, [8, 8, 8])?;
        engine.tick_worlds(Tick::SETTLE)
    };
    set(TORCH)?;
    let lent = world.poll_events(&engine)?.unwrap().find_map(|event| match event {
        Event::Light { section: [0, 0, 0], kind: Block, light } => Some(light),
        _ => None,
    });
    set(AIR)?;
    assert_eq!(shared.read_level(&engine, Block, [8, 8, 9])?, Some(0));
    assert_eq!(lent.unwrap().level(cell_index([8, 8, 9])), 13);
    Ok(())
}

#[test]
fn objects_end_in_any_order() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let world = published(&engine, Supply::new(server.clone()).cells());
    let (buffer, shared) = (Buffer::new(&engine)?, world.share());
    buffer.set_block(&engine, [1, 2, 3], STONE)?;
    let edit = world.flush(&engine, &buffer, EditOptions::default())?;
    drop((world, shared, buffer));
    edit.sync(&engine)?;
    assert_eq!((server.get([1, 2, 3]), Arc::strong_count(&server)), (STONE, 2));
    drop(edit);
    assert_eq!(Arc::strong_count(&server), 1);

    let world = published(&engine, Supply::new(server.clone()));
    let standby = unsafe { engine.prepare_swap(&module()) }?;
    drop(engine);
    drop((standby, world));
    assert_eq!(Arc::strong_count(&server), 1);
    Ok(())
}

#[test]
fn a_forgotten_world_keeps_its_supplier() -> Result<()> {
    let (mut engine, server) = (engine(), Server::new());
    let mut world = published(&engine, Supply::new(server.clone()));
    world.chunk_changed(&engine, [0, 0])?;
    world.tick(&engine, Tick::SETTLE)?;
    world.chunk_changed(&engine, [1, 1])?;
    std::mem::forget(world);
    let server = Arc::downgrade(&{ server });
    swap(&mut engine);
    assert_eq!(engine.tick_worlds(Tick::SETTLE)?.ticked_worlds, 1);
    assert_eq!(server.strong_count(), 1);
    Ok(())
}

#[test]
fn an_object_is_refused_by_another_engine() -> Result<()> {
    let (one, mut other) = (engine(), engine());
    let (ours, _theirs) = (store(&one), store(&other));
    assert_fails(ours.block(&other, [0; 3]), Status::StaleHandle, "another engine");
    let mut standby = unsafe { one.prepare_swap(&module()) }?;
    assert_fails(other.commit_swap(&mut standby), Status::StaleHandle, "another engine");
    Ok(())
}

#[test]
fn a_failed_load_names_its_cause_and_changes_nothing() -> Result<()> {
    let absent = unsafe { Engine::open("/absent/libwick.so", EngineOptions::default()) };
    assert_fails(absent, Status::System, "/absent/libwick.so");
    let bytes = std::fs::read(module()).unwrap();
    let options = EngineOptions { workers: Some(0), kept_bytes: Some(0), ..Default::default() };
    let mut engine = unsafe { Engine::open(Module::Bytes(&bytes), options) }?;
    assert_fails(unsafe { engine.swap(Module::Bytes(&bytes[..9999])) }, Status::Damaged, "");
    assert_fails(unsafe { engine.swap("a\0b") }, Status::Invalid, "NUL");
    let mut standby = unsafe { engine.prepare_swap(Module::Bytes(&bytes)) }?;
    engine.commit_swap(&mut standby)?;
    assert_fails(engine.commit_swap(&mut standby), Status::Invalid, "prepared");
    let info = engine.info()?;
    assert_eq!((info.workers, info.kept_bytes, &info.version[..2]), (0, 0, "1."));
    Ok(())
}

#[test]
fn threads_read_and_drop_during_ticks_and_swaps() -> Result<()> {
    let (engine, server) = (RwLock::new(engine()), Server::new());
    let read = || engine.read().unwrap();
    server.set([8, 8, 8], TORCH);
    let mut world = published(&read(), Supply::new(server.clone()).background_reads());
    let (shared, done) = (world.share(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(SeqCst) {
                assert_eq!(shared.read_level(&read(), Block, [8, 8, 9]), Ok(Some(13)));
            }
        });
        scope.spawn(|| {
            while !done.load(SeqCst) {
                let doomed = published(&read(), Supply::new(server.clone()).background_reads());
                drop(doomed); // with no hold on the engine
            }
        });
        let swaps = (0..10).try_for_each(|round| {
            server.set([28, 8, 28], round % 2 * TORCH);
            world.block_changed(&read(), [28, 8, 28])?;
            let mut standby = unsafe { read().prepare_swap(&module()) }?;
            engine.write().unwrap().commit_swap(&mut standby)?;
            world.tick(&read(), Tick::SETTLE).map(drop)
        });
        done.store(true, SeqCst);
        swaps
    })?;
    assert_eq!(world.level(&read(), Block, [28, 8, 27])?, Some(13));
    drop((world, shared));
    assert_eq!(Arc::strong_count(&server), 1);
    Ok(())
}

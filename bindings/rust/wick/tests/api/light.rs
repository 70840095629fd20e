use crate::host::*;
use crate::worlds::{self, AreaLight};
use std::sync::{Arc, Mutex};
use wick::{LightKind::*, *};

#[test]
fn seeded_worlds_have_the_light_that_c_gives_them() -> Result<()> {
    let (states, terrains) = worlds::read();
    let mut engine = open(options(states));
    assert!(!terrains.is_empty());
    for terrain in terrains.into_iter().map(Arc::new) {
        let (area, chunks) = (terrain.area, terrain.area.chunks());
        let mut light = AreaLight::new(area);
        engine.light_chunks(area.dimension, &terrain, &chunks, |chunk| {
            light.take_chunk(chunk);
            Ok(())
        })?;
        assert_eq!(light.sections_unlike(&terrain.light), 0);

        let light = Mutex::new(AreaLight::new(area));
        engine.par_light_chunks(area.dimension, &terrain, &chunks, |chunk| {
            light.lock().unwrap().take_chunk(chunk);
            Ok(())
        })?;
        assert_eq!(light.lock().unwrap().sections_unlike(&terrain.light), 0);

        let supply = Supply::new(terrain.clone()).background_reads();
        let mut world = World::new(&engine, area.dimension, supply, WorldOptions::default())?;
        for chunk in chunks {
            world.load_chunk(&engine, chunk, Load::default())?;
        }
        world.tick(&engine, Tick { units: Some(4), ..Tick::default() })?;
        swap(&mut engine);
        assert_eq!(world.tick(&engine, Tick::SETTLE)?.pending, 0);
        let mut light = AreaLight::new(area);
        light.take_events(&engine, &mut world)?;
        assert_eq!(light.sections_unlike(&terrain.light), 0);
    }
    Ok(())
}

#[test]
fn queries_and_published_light_agree() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    let mut world = published(&engine, Supply::new(server.clone()));
    let (all, since) = world.read_changes(&engine, 0)?;
    assert_eq!(all.len(), 4);

    server.set([1, 8, 2], TORCH);
    server.set([20, 20, 20], STONE);
    world.blocks_changed(&engine, &[BlockChange::new([1, 8, 2], AIR, TORCH)])?;
    settle(&engine, &mut world);
    assert_eq!(world.read_changes(&engine, since)?.0, [[0, 0]]);
    world.section_changed(&engine, [1, 1, 1])?;
    assert!(world.wait_for_chunk(&engine, [1, 1])?.settled);
    assert_eq!(world.sky_height(&engine, 20, 20)?, Some(21));

    assert_eq!(world.level(&engine, Block, [1, 8, 5])?, Some(11));
    assert_eq!(world.read_level(&engine, Block, [1, 8, 5])?, Some(11));
    assert_eq!(world.levels(&engine, Block, &[[1, 8, 2], [2, 9, 3]])?, [Some(14), Some(11)]);
    let (mut one, mut other) = ([0; LIGHT_BYTES], [0; LIGHT_BYTES]);
    let section = world.light(&engine, Block, [0, 0, 0], &mut one)?.unwrap();
    let (read, version) = world.read_light(&engine, Block, [0, 0, 0], &mut other)?.unwrap();
    assert_eq!((section, section.level(cell_index([1, 8, 3]))), (read, 13));
    assert!(version > since);

    let (shared, mut buffer) = (world.share(), PacketBuffer::default());
    let read = shared.read_packet(&engine, [0, 0], 0, &mut buffer)?.unwrap();
    let lent = world.packet(&engine, [0, 0], false)?.unwrap();
    assert_eq!(read, LightPacket { version: read.version, ..lent });
    assert_eq!((read.masks, read.empty_masks[0]), ([&[0b0111][..], &[0b1111]], &[0b1000][..]));
    assert_eq!(SectionLight::Mixed(&read.arrays[0][1]), section);

    settle(&engine, &mut world);
    assert!(world.unload_chunk(&engine, [0, 0])?);
    assert_eq!(world.read_level(&engine, Block, [1, 8, 5])?, None);
    assert_eq!(world.levels(&engine, Sky, &[[1, 8, 5], [17, 8, 5]])?, [None, Some(15)]);
    assert_eq!(world.chunk_flags(&engine, [0, 0])?, ChunkFlags::default());
    world.block_changed(&engine, [1, 8, 2])?;
    assert_has(&settle(&engine, &mut world), "LightStale { chunk: [0, 0] }");
    assert_eq!(world.stats(&engine)?.loaded_chunks, 3);
    Ok(())
}

#[test]
fn read_changes_gives_any_number_of_chunks() -> Result<()> {
    let engine = engine();
    let store = Store::new(&engine, Dimension::new(0, 16), AIR, 0, StoreOptions::default())?;
    let options = WorldOptions { published: true, ..Default::default() };
    let mut world = World::from_store(&engine, store, options)?;
    for i in 0..100 {
        world.load_chunk(&engine, [i % 10, i / 10], Load::default())?;
    }
    settle(&engine, &mut world);
    let (chunks, version) = world.read_changes(&engine, 0)?;
    assert_eq!((chunks.len(), world.read_changes(&engine, version)?.0.len()), (100, 0));
    Ok(())
}

#[test]
fn trusted_light_is_borrowed_from_the_host() -> Result<()> {
    let (engine, server) = (engine(), Server::new());
    server.column([0, 0, 0]).light.insert((Block, 1), std::array::from_fn(|i| i as u8));
    let mut world =
        World::new(&engine, DIMENSION, Supply::new(server).light(), Default::default())?;
    world.load_chunk(&engine, [0, 0], Load { trusted: true, priority: 7 })?;
    assert_eq!(world.level(&engine, Block, [10, 16, 0])?, Some(5));
    assert_eq!(world.light_stats(&engine)?.computed_chunks, 0);
    Ok(())
}

#[test]
fn dynamic_lights_move_across_tick_worlds() -> Result<()> {
    let engine = engine();
    let mut worlds = [(); 2].map(|()| published(&engine, Supply::new(Server::new()).concurrent()));
    let light = worlds[1].add_light(&engine, [3, 3, 3], 10)?;
    worlds[1].move_light(&engine, light, [20, 4, 5])?;
    worlds[1].set_light_level(&engine, light, 7)?;
    let report = engine.tick_worlds(Tick::SETTLE)?;
    assert_eq!((report.pending_worlds, report.failure), (0, None));
    assert_eq!(engine.worlds_with_events(8)?, [worlds[1].id()]);
    assert_eq!(worlds[1].level(&engine, Block, [20, 4, 6])?, Some(6));
    assert_fails(worlds[0].remove_light(&engine, light), Status::StaleHandle, "another world");
    worlds[1].remove_light(&engine, light)?;
    assert_fails(worlds[1].remove_light(&engine, light), Status::StaleHandle, "");
    Ok(())
}

#[test]
fn a_chunk_of_another_layout_is_copied() -> Result<()> {
    struct Computed;
    impl Chunk for Computed {
        fn view(&self, _: i32) -> Option<View<'_>> {
            None
        }
        fn copy_states(&self, y: i32, states: &mut [u32; SECTION_CELLS]) -> Result<()> {
            states[cell_index([4, 4, 4])] = if y == 1 { TORCH } else { AIR };
            Ok(())
        }
    }
    impl Supplier for Computed {
        type Chunk = Self;
        fn acquire(&self, _: ChunkPos) -> Result<Option<impl std::ops::Deref<Target = Self>>> {
            Ok(Some(Box::new(Self)))
        }
    }
    let mut levels = Vec::new();
    engine().light_chunks(DIMENSION, &Computed, &[[5, 5]], |chunk| {
        levels.extend([-17, 4, 21, 48].map(|y| chunk.level(Block, [84, y, 84])));
        Ok(())
    })?;
    assert_eq!(levels, [None, Some(0), Some(13), None]);
    Ok(())
}

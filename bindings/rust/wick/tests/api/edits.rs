use crate::host::*;
use wick::*;

const ROOF: Cuboid = Cuboid { min: [0, 16, 0], max: [17, 31, 15] };

#[test]
fn an_edit_is_written_lit_saved_and_undone() -> Result<()> {
    let (mut engine, server, options) = (engine(), Server::new(), EditOptions::default());
    server.column([0; 3]).payloads[1].insert(1, b"old".into());
    let supply = Supply::new(server.clone()).cells().sections(Layout::default());
    let mut world = published(&engine, supply.biomes().payloads().heightmaps(1));
    let buffer = Buffer::with_options(&engine, Tracking::Auto, Some(&world))?;
    assert_fails(buffer.set_block(&engine, [0, 32, 0], STONE), Status::Invalid, "");
    buffer.fill(&engine, ROOF, STONE)?;
    buffer.fill_biome(&engine, ROOF, 1)?;
    buffer.set_blocks(
        &engine,
        &[Cell { at: [2, 3, 4], value: TORCH }, Cell { at: [3, 17, 4], value: AIR }],
    )?;
    buffer.set_payload(&engine, [2, 3, 4], &[7; 100])?;
    assert_eq!(buffer.payload(&engine, [2, 3, 4])?, Some(vec![7; 100]));
    let edit = world.flush(&engine, &buffer, options)?;
    swap(&mut engine);

    let events = settle(&engine, &mut world);
    assert_has(&events, &format!("edit: {:?}, event: Lit {{ run: Forward }}", edit.id()));
    assert_has(&events, "Written { run: Forward, skipped_cells: 0 }");
    assert_has(&events, "chunks_done: 2, chunks: 2");
    assert_has(&events, "PayloadDropped { at: [1, 16, 0], bytes: [111, 108, 100] }");
    assert_has(&events, "Heightmap { chunk: [1, 0], kind: 0, heights: [32, 32, 0,");
    assert_eq!([[17, 20, 3], [3, 17, 4], [3, 18, 4]].map(|at| server.get(at)), [STONE, AIR, STONE]);
    assert_eq!(world.level(&engine, LightKind::Block, [2, 3, 5])?, Some(13));
    {
        let column = server.column([0; 3]);
        assert_eq!((column.biomes[1], column.sections_written), ([1; 64], 1));
        assert_eq!(column.payloads[0][&(cell_index([2, 3, 4]) as u16)], [7; 100]);
    }

    let mut saved = Vec::new();
    edit.save(&engine, &mut saved)?;
    let edit = world.load_edit(&engine, &saved)?;
    server.set([5, 20, 5], TORCH);
    edit.undo(&engine, options)?;
    let events = settle(&engine, &mut world);
    assert_has(&events, "Skipped { section: [0, 1, 0], list: Blocks, count: 1");
    let info = edit.info(&engine)?;
    assert_eq!((info.run, info.phase, info.skipped_cells), (Run::Backward, Phase::Written, 1));
    assert_eq!((server.get([17, 20, 3]), server.get([5, 20, 5])), (AIR, TORCH));
    assert_eq!(server.column([0; 3]).payloads[1][&1], b"old");
    edit.redo(&engine, options)?;
    edit.cancel(&engine)?;
    assert_has(&settle(&engine, &mut world), "Cancelled { run: Forward, chunks_done: 0");
    Ok(())
}

#[test]
fn an_edit_waits_or_fails_at_an_unloaded_chunk() -> Result<()> {
    let engine = engine();
    let mut world = World::from_store(&engine, store(&engine), WorldOptions::default())?;
    let buffer = Buffer::new(&engine)?;
    buffer.set_block(&engine, [17, 0, 0], STONE)?;
    world.flush(&engine, &buffer, EditOptions { fail_if_unloaded: true, ..Default::default() })?;
    let events = settle(&engine, &mut world);
    assert_has(&events, "Failed { run: Forward, chunk: [1, 0], status: Absent");
    assert_has(&events, "is not loaded");
    world.flush(&engine, &buffer, EditOptions::default())?;
    assert_has(&settle(&engine, &mut world), "WantsChunk { run: Forward, chunk: [1, 0] }");

    let mut read_only = published(&engine, Supply::new(Server::new()));
    read_only.flush(&engine, &buffer, EditOptions::default())?;
    assert_has(&settle(&engine, &mut read_only), "status: Unsupported");
    Ok(())
}

#[test]
fn buffers_copy_from_a_world_at_once_or_in_ticks() -> Result<()> {
    let (engine, server, options) = (engine(), Server::new(), EditOptions::default());
    server.set([17, 20, 3], STONE);
    let mut world = published(&engine, Supply::new(server).cells());
    let [now, later, replaced, queued] = [(); 4].map(|()| Buffer::new(&engine).unwrap());
    let without = Without { air: true, ..Default::default() };
    now.copy(&engine, &mut world, ROOF, without)?;
    replaced.replace(&engine, Some(&mut world), ROOF, STONE, TORCH)?;
    world.queue_copy(&engine, &later, ROOF, without, options)?;
    world.queue_replace(&engine, &queued, ROOF, STONE, TORCH, options)?;
    settle(&engine, &mut world);
    for (buffer, state) in [(now, STONE), (later, STONE), (replaced, TORCH), (queued, TORCH)] {
        assert_eq!(buffer.info(&engine)?.blocks, 1);
        assert_eq!(buffer.block(&engine, [17, 20, 3])?, Some(state));
    }
    Ok(())
}

#[test]
fn a_clipboard_is_turned_pasted_and_saved() -> Result<()> {
    struct Marking;
    impl Turner for Marking {
        fn state(&mut self, state: u32) -> Result<u32> {
            Ok(state + 1)
        }
        fn payload(&mut self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
            Ok(Some([bytes, b"!"].concat()))
        }
        fn entity(&mut self, at: &mut [f64; 3], _: &[u8]) -> Result<Option<Vec<u8>>> {
            at[1] += 1.0;
            Ok(None)
        }
    }
    let engine = engine();
    let (source, row) = (Buffer::new(&engine)?, Cuboid { min: [1, 2, 3], max: [3, 2, 3] });
    let cells = Dense { indices: &[1u8, 9, 0], palette: Some(&[STONE, TORCH]), skipped: Some(9) };
    source.set_box(&engine, List::Blocks, row, cells)?;
    source.set_payload(&engine, [1, 2, 3], b"sign")?;
    source.add_entity(&engine, [0.5, 1.0, 2.5], b"pig")?;
    source.set_origin(&engine, [1, 2, 3])?;
    let mut states = [0; 3];
    source.get_box(&engine, List::Blocks, row, 77, &mut states)?;
    assert_eq!((states, source.extent(&engine)?), ([TORCH, 77, STONE], Some(row)));

    let turned =
        source.transform(&engine, Transform { turns: 1, ..Default::default() }, &mut Marking)?;
    assert_eq!(turned.origin(&engine)?, [-4, 2, 1]);
    assert_eq!(turned.entity(&engine, 0)?, Some(([-2.5, 2.0, 0.5], b"pig".into())));
    assert_eq!(turned.entity(&engine, 1)?, None);
    let (pasted, mut saved) = (Buffer::new(&engine)?, Vec::new());
    pasted.paste(&engine, &turned, Placement::Origin([0; 3]), Without::default())?;
    pasted.save(&engine, &mut saved)?;
    let (mut loaded, mut cells) = (Buffer::load(&engine, &saved)?, Vec::new());
    loaded.cells(&engine, List::Blocks, |some| cells.extend_from_slice(some))?;
    assert_eq!(
        cells,
        [Cell { at: [0; 3], value: NORTH_TORCH }, Cell { at: [0, 0, 2], value: TORCH }]
    );
    assert_eq!(loaded.payload(&engine, [0; 3])?, Some(b"sign!".into()));
    assert_fails(Buffer::load(&engine, &saved[1..]), Status::Damaged, "");
    Ok(())
}

#[test]
fn a_brush_paints_through_its_mask() -> Result<()> {
    let engine = engine();
    let (ground, mut painted) = (Buffer::new(&engine)?, Buffer::new(&engine)?);
    let ball = Shape::Sphere { centre: [0; 3], radius: 1 };
    ground.paint(&engine, Backdrop::None, ball, Brush { state: STONE, ..Default::default() })?;
    ground.unset(&engine, Cuboid { min: [0; 3], max: [0; 3] })?;
    let brush = Brush {
        pattern: &[WeightedState { state: TORCH, weight: 1 }],
        mask: &[MaskTerm::States(&[STONE]), MaskTerm::Air, MaskTerm::Or],
        ..Default::default()
    };
    let all = Shape::Cuboid(Cuboid { min: [-9; 3], max: [9; 3] });
    painted.paint(&engine, Backdrop::Buffer(&ground), all, brush)?;
    assert_eq!(
        (painted.info(&engine)?.blocks, painted.block(&engine, [1, 1, 0])?),
        (18, Some(TORCH))
    );

    painted.paint(&engine, Backdrop::None, all, Brush { hollow: true, ..Default::default() })?;
    let mut count = 0;
    painted.cells(&engine, List::Blocks, |some| count += some.len())?;
    assert_eq!(count, 18 + 19 * 19 * 19 - 17 * 17 * 17);
    Ok(())
}

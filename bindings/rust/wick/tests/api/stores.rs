use crate::host::*;
use std::sync::Arc;
use wick::{LightKind::Block, *};

struct Reversed(&'static str);

impl Codec for Reversed {
    fn name(&self) -> &str {
        self.0
    }

    fn encode(&self, plain: &[u8]) -> Result<Vec<u8>> {
        Ok(plain.iter().rev().copied().collect())
    }

    fn decode(&self, encoded: &[u8], plain: &mut [u8]) -> Result<()> {
        plain.copy_from_slice(encoded);
        plain.reverse();
        Ok(())
    }
}

#[test]
fn all_that_a_store_holds_comes_back_from_a_pack() -> Result<()> {
    let engine = engine();
    let (store, mut pack) = (store(&engine), Vec::new());
    let indices: [u8; SECTION_CELLS] = std::array::from_fn(|cell| (cell % 3 == 0).into());
    store.set_section(&engine, [1, 0, 0], View::plain(&indices).with_palette(&[AIR, STONE]))?;
    store.set_block(&engine, [1, 18, 3], TORCH)?;
    store.set_biomes(&engine, [1, 0, 0], &[1; 64])?;
    store.set_payload(&engine, [1, 18, 3], &[5; 300])?;
    store.set_chunk_data(&engine, [1, 0], b"chunk")?;
    store.set_data(&engine, b"level")?;
    store.set_heightmap(&engine, 5, [1, 0], Some(&[9; 256]))?;
    let mut array = [0; LIGHT_BYTES];
    assert_eq!(store.light(&engine, Block, [0, 1, 0], &mut array)?, None);
    store.relight(&engine)?;
    store.pack(&engine, PackLevel::Default, &mut pack)?;
    assert_eq!(engine.pack_info(&pack)?.trusted_chunks, 4);

    let (mut store, missing) = Store::unpack(&engine, &pack, UnpackOptions::default())?;
    assert_eq!((store.dimension(&engine)?, missing), (DIMENSION, vec![]));
    let chunk = StoredChunk { at: [0, 1], has_content: false, has_light: true, trusted: true };
    assert_eq!(store.chunks(&engine)?[2], chunk);
    assert_eq!(store.biomes(&engine, [1, 0, 0])?, [1; 64]);
    assert_eq!(store.payload(&engine, [1, 18, 3])?, [5; 300]);
    assert_eq!(
        (store.chunk_data(&engine, [1, 0])?, store.data(&engine)?),
        (b"chunk".into(), b"level".into())
    );
    assert_eq!(store.heightmap(&engine, 5, [1, 0])?, [9; 256]);
    let light = store.light(&engine, Block, [0, 1, 0], &mut array)?.unwrap();
    assert_eq!(light.level(cell_index([1, 18, 4])), 13);
    let mut payloads = Vec::new();
    store.payloads(&engine, [0, 1, 0], |cell, bytes| {
        payloads.push((cell as usize, bytes.len()));
        Ok(())
    })?;
    assert_eq!(payloads, [(cell_index([1, 18, 3]), 300)]);

    let mut states = [0; SECTION_CELLS];
    store.section(&engine, [1, 0, 0], &mut states)?;
    assert_eq!(states, indices.map(u32::from));
    assert_fails(store.view(&engine, [1, 0, 0]), Status::Invalid, "pinned");
    store.pin_chunk(&engine, [1, 0])?;
    let view = store.view(&engine, [1, 0, 0])?;
    assert_eq!(std::array::from_fn(|cell| view.get(cell).unwrap()), states);
    let (words, palette) = (Vec::from_iter(view.words()), Vec::from_iter(view.palette().unwrap()));
    let again = View::packed(view.bits(), &words).with_palette(&palette);
    assert_eq!(std::array::from_fn(|cell| again.get(cell).unwrap()), states);

    let (_, missing) = Store::unpack(&vanilla(&STATES[..2]), &pack, UnpackOptions::default())?;
    let id = sys::WICK_FIRST_STAND_IN;
    assert_eq!(missing, [StandIn { kind: NameKind::State, name: STATES[2].into(), id }]);
    Ok(())
}

#[test]
fn a_pack_has_members() -> Result<()> {
    let engine = engine();
    let (store, mut empty, mut nether, mut whole) = (store(&engine), vec![], vec![], vec![]);
    store.pack(&engine, PackLevel::Fast, &mut empty)?;
    store.set_block(&engine, [1, 2, 3], STONE)?;
    store.pack(&engine, PackLevel::Small, &mut nether)?;
    let members = [
        Member { name: c"overworld", is_dimension: true, bytes: &empty },
        Member { name: c"nether", is_dimension: true, bytes: &nether },
        Member { name: c"icon.png", is_dimension: false, bytes: b"picture" },
    ];
    engine.join_members(&members, &mut whole)?;
    assert_eq!(engine.list_members(&whole)?, members);
    let options = UnpackOptions { dimension: Some("nether"), ..Default::default() };
    assert_eq!(Store::unpack(&engine, &whole, options)?.0.block(&engine, [1, 2, 3])?, STONE);
    Ok(())
}

#[test]
fn a_codec_lasts_as_long_as_any_clone() -> Result<()> {
    let (mut engine, codec) = (engine(), Arc::new(Reversed("reversed")));
    let options = |codec| StoreOptions { codec: Some(codec), ..Default::default() };
    let first = Store::new(&engine, DIMENSION, AIR, 0, options(codec.clone()))?;
    first.set_block(&engine, [1, 2, 3], STONE)?;
    let clone = first.try_clone(&engine)?;
    drop(first);
    swap(&mut engine);
    clone.compact(&engine)?;
    assert_eq!((clone.block(&engine, [1, 2, 3])?, clone.info(&engine)?.decodes), (STONE, 1));
    drop(clone);
    assert_eq!(Arc::strong_count(&codec), 1);
    let long = options(Arc::new(Reversed("a name of twenty-eight bytes")));
    assert_fails(Store::new(&engine, DIMENSION, AIR, 0, long), Status::Limit, "27 bytes");
    Ok(())
}

#[test]
fn a_store_is_made_live_reset_and_taken_back() -> Result<()> {
    let engine = engine();
    let model = store(&engine);
    let wrong = WorldOptions { no_light_events: true, ..Default::default() };
    let arena = World::from_store(&engine, model.try_clone(&engine)?, wrong).unwrap_err().value;
    let mut world = load_all(&engine, World::from_store(&engine, arena, Default::default())?);
    world.store().unwrap().set_block(&engine, [1, 2, 3], TORCH)?;
    world.store().unwrap().reset(&engine, &model)?;
    assert_has(&settle(&engine, &mut world), "ChunkReset { chunk: [0, 0] }");
    world.store().unwrap().set_block(&engine, [4, 4, 4], TORCH)?;
    settle(&engine, &mut world);

    let shared = world.share();
    let refused = world.into_store(&engine).unwrap_err();
    assert_eq!(refused.error.status(), Status::Busy);
    drop(shared);
    let (arena, mut array) = (refused.value.into_store(&engine)?, [0; LIGHT_BYTES]);
    let light = arena.light(&engine, Block, [0; 3], &mut array)?.unwrap();
    assert_eq!(light.level(cell_index([1, 2, 3])), 8);

    drop(World::from_store(&engine, arena, WorldOptions::default())?);
    assert_eq!(model.info(&engine)?.stores, 1);
    Ok(())
}

use crate::host::*;
use wick::*;

const QUARTER: Transform = Transform { mirror: Mirror::None, turns: 1 };

#[test]
fn states_are_known_by_their_names() -> Result<()> {
    let engine = engine();
    assert_eq!(engine.describe_state(TORCH)?.emission, 14);
    assert!(engine.describe_state(AIR)?.is_air);
    assert_eq!(engine.find_name(NameKind::State, "wall_torch")?, Some(NORTH_TORCH));
    assert_eq!(engine.find_name(NameKind::Biome, "swamp")?, None);
    assert_eq!(engine.turn_state(QUARTER, NORTH_TORCH)?, EAST_TORCH);
    let pig = b"\x08\x00\x02id\x00\x0dminecraft:pig\x00";
    assert!(engine.turn_entity(QUARTER, pig)?.starts_with(&pig[..pig.len() - 1]));
    assert!(engine.place_entity([1.0, 2.0, 3.0], pig)?.windows(3).any(|tag| tag == b"Pos"));
    Ok(())
}

#[test]
fn a_chunk_goes_through_nbt() -> Result<()> {
    let (engine, poor) = (engine(), vanilla(&STATES[..2]));
    let (from, to, mut nbt) = (store(&engine), store(&engine), Vec::new());
    from.set_block(&engine, [17, 2, 3], TORCH)?;
    from.export_chunk(&engine, [1, 0], &mut nbt)?;
    to.import_chunk(&engine, [1, 0], &nbt, None)?;
    assert_eq!(to.block(&engine, [17, 2, 3])?, TORCH);

    let (to, mut stand_ins) = (store(&poor), Vec::new());
    assert_fails(to.import_chunk(&poor, [1, 0], &nbt, None), Status::Absent, "torch");
    to.import_chunk(&poor, [1, 0], &nbt, Some(&mut stand_ins))?;
    assert_eq!((&*stand_ins[0].name, stand_ins[0].id), (STATES[2], to.block(&poor, [17, 2, 3])?));
    Ok(())
}

#[test]
fn a_buffer_goes_through_a_schematic() -> Result<()> {
    let (engine, poor) = (engine(), vanilla(&STATES[..2]));
    let (buffer, mut file) = (Buffer::new(&engine)?, Vec::new());
    buffer.set_block(&engine, [1, 2, 3], NORTH_TORCH)?;
    let format = SchematicFormat::Litematica;
    let options = SchematicSaveOptions { format, name: Some("a torch"), ..Default::default() };
    buffer.turn(&engine, QUARTER)?.save_schematic(&engine, options, &mut file)?;

    let corner = Some([7, 8, 9]);
    let options = SchematicLoadOptions { corner, substitute: None };
    let (loaded, info) = Buffer::load_schematic(&engine, &file, options)?;
    assert_eq!((info.format, info.data_version), (format as u32, 4189));
    assert_eq!(loaded.block(&engine, [7, 8, 9])?, Some(EAST_TORCH));
    let mut substitute = |_, name: &str| name.contains("torch").then_some(STONE);
    let options = SchematicLoadOptions { corner, substitute: Some(&mut substitute) };
    let (loaded, _) = Buffer::load_schematic(&poor, &file, options)?;
    assert_eq!(loaded.block(&poor, [7, 8, 9])?, Some(STONE));
    Ok(())
}

#[test]
fn light_is_encoded_once_for_each_version() -> Result<()> {
    let engine = engine();
    let mut world = published(&engine, Supply::new(Server::new()));
    world.unload_chunk(&engine, [1, 1])?;
    let (mut version, mut out) = (0, vec![0x2B]);
    let mut encode =
        |at| world.encode_light(&engine, at, 769, LightForm::Update, &mut version, &mut out);
    let lengths = [encode([1, 0])?, encode([1, 0])?, encode([1, 1])?];
    assert_eq!(lengths, [Some(out.len() - 1), Some(0), None]);
    // The chunk, and a mask of one word that has all four sections of sky light.
    assert_eq!(out[..12], [0x2B, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0b1111]);
    assert!(out.len() > 4 * LIGHT_BYTES);
    Ok(())
}

use crate::host::*;
use wick::{Recipients::*, ViewerEvent::*, *};

#[test]
fn each_viewer_gets_its_events_and_bytes() -> Result<()> {
    let mut engine = engine();
    let mut audience = Audience::new(&engine, None)?;
    let ground = audience.create_layer(&engine, LayerKind::Chunks)?;
    let mobs = audience.create_layer(&engine, LayerKind::Entities)?;
    let sight = Sight { chunk_layer: Some(ground), entity_layers: &[mobs], ..Default::default() };
    let near = audience.create_viewer(&engine, sight, 10)?;
    let far = audience.create_viewer(&engine, sight, 20)?;
    audience.move_viewers(&engine, &[(far, [100.0, 0.0, 20.0])])?;
    audience
        .place_entities(&engine, &[wick::Entity { id: 7, layer: Some(mobs), at: [1.0, 2.0] }])?;
    assert_eq!(audience.chunk_viewers(&engine, ground, [6, 1])?, [far]);

    let first =
        Vec::from_iter(audience.tick(&engine)?.iter().map(|it| Vec::from_iter(it.events())));
    let entered = |chunk| ChunkEntered { layer: ground, chunk };
    let spawn = Spawn { entity: 7, layer: mobs, chunk: [0, 0] };
    assert_eq!(first, [vec![entered([0, 0]), spawn], vec![entered([6, 1])]]);

    let message = |to, except, bytes| Message { to, except, bytes };
    let around = Radius { layer: mobs, centre: [100.0, 3.0, 20.0], radius: 4.0 };
    let messages = [
        message(All(ground), None, b"a"),
        message(All(ground), Some(far), b"b"),
        message(Chunk(ground, [6, 1]), None, b"c"),
        message(Entity(7), None, b"e"),
        message(around, None, b"r"),
    ];
    audience.send(&engine, &messages)?;
    swap(&mut engine);
    let deliveries = audience.tick(&engine)?;
    let gather = |it: Delivery<'_>| (it.viewer(), it.tag(), Vec::from_iter(it.spans()).concat());
    let got = std::thread::scope(|scope| {
        scope.spawn(|| Vec::from_iter(deliveries.iter().map(gather))).join().unwrap()
    });
    assert_eq!(got, [(near, 10, b"abe".into()), (far, 20, b"acr".into())]);
    let mut buffers = [b">".to_vec(), vec![], vec![]];
    deliveries.append_to(0, &mut buffers)?;
    deliveries.append_to(1, &mut buffers[..1])?;
    assert_eq!(buffers, [&b">abeacr"[..], b"acr", b""]);

    audience.destroy_viewer(&engine, far)?;
    audience.set_sight(&engine, near, Sight::default())?;
    let last = Vec::from_iter(audience.tick(&engine)?.iter().flat_map(Delivery::events));
    let left = ChunkLeft { layer: ground, chunk: [0, 0] };
    assert_eq!(last, [Despawn { entity: 7, layer: mobs, chunk: [0, 0] }, left]);

    let mut other = Audience::new(&engine, None)?;
    assert_fails(other.destroy_layer(&engine, mobs), Status::StaleHandle, "belongs to another");
    assert_fails(other.send(&engine, &messages), Status::StaleHandle, "belongs to another");
    Ok(())
}

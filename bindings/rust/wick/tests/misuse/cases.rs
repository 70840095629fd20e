#![allow(dead_code)]

use std::cell::Cell as Unshared;
use std::ops::Deref;
use std::rc::Rc;
use wick::*;

fn keep<T>(_: T) {}

fn events_across_a_poll(engine: &Engine, world: &mut World) -> Result<()> {
    let event = world.poll_events(engine)?.unwrap().next();
    let _ = world.poll_events(engine)?; //~ E0499
    Ok(keep(event))
}

fn events_across_a_swap(engine: &mut Engine, world: &mut World, next: &mut Standby) -> Result<()> {
    let event = world.poll_events(engine)?.unwrap().next();
    engine.commit_swap(next)?; //~ E0502
    Ok(keep(event))
}

fn events_after_their_world(engine: &Engine, mut world: World) -> Result<()> {
    let event = world.poll_events(engine)?.unwrap().next();
    drop(world); //~ E0505
    Ok(keep(event))
}

fn events_after_their_engine(engine: Engine, world: &mut World) -> Result<()> {
    let event = world.poll_events(&engine)?.unwrap().next();
    drop(engine); //~ E0505
    Ok(keep(event))
}

fn a_packet_across_the_next(engine: &Engine, world: &mut World) -> Result<()> {
    let arrays = world.packet(engine, [0, 0], false)?.unwrap().arrays;
    world.packet(engine, [1, 0], false)?; //~ E0499
    Ok(keep(arrays))
}

fn a_packet_across_a_swap(engine: &mut Engine, world: &mut World, to: &mut Standby) -> Result<()> {
    let packet = world.packet(engine, [0, 0], false)?;
    engine.commit_swap(to)?; //~ E0502
    Ok(keep(packet))
}

fn a_packet_across_its_buffer(engine: &Engine, world: &World, it: &mut PacketBuffer) -> Result<()> {
    let packet = world.read_packet(engine, [0, 0], 0, it)?;
    world.read_packet(engine, [1, 0], 0, it)?; //~ E0499
    Ok(keep(packet))
}

fn a_view_across_a_write(engine: &Engine, store: &mut Store) -> Result<()> {
    let words = store.view(engine, [0; 3])?.words();
    store.set_block(engine, [0; 3], 1)?; //~ E0502
    Ok(keep(words))
}

fn a_view_across_a_swap(engine: &mut Engine, store: &mut Store, next: &mut Standby) -> Result<()> {
    let view = store.view(engine, [0; 3])?;
    engine.commit_swap(next)?; //~ E0502
    Ok(keep(view))
}

fn a_view_of_a_live_store(engine: &Engine, world: &mut World) {
    keep(world.store().unwrap().view(engine, [0; 3])); //~ E0596
}

fn spans_across_a_tick(engine: &Engine, audience: &mut Audience) -> Result<()> {
    let span = audience.tick(engine)?.iter().next().unwrap().spans().next();
    let _ = audience.tick(engine)?; //~ E0499
    Ok(keep(span))
}

fn deliveries_across_a_swap(
    engine: &mut Engine,
    all: &mut Audience,
    to: &mut Standby,
) -> Result<()> {
    let events = all.tick(engine)?.iter().next().unwrap().events();
    engine.commit_swap(to)?; //~ E0502
    Ok(keep(events))
}

fn light_after_its_delivery(engine: &Engine, supplier: &impl Supplier) -> Result<()> {
    let mut kept = Vec::new();
    engine.light_chunks(Dimension::new(0, 16), supplier, &[], |chunk| {
        Ok(kept.extend(chunk.sections(LightKind::Sky))) //~ E0521
    })
}

fn a_payload_after_its_callback(engine: &Engine, store: &Store) -> Result<()> {
    let mut kept = Vec::new();
    store.payloads(engine, [0; 3], |_, bytes| Ok(kept.push(bytes))) //~ E0521
}

struct Column(Option<View<'static>>);

impl Chunk for Column {
    fn view(&self, _: i32) -> Option<View<'_>> {
        let cells = vec![0u16; SECTION_CELLS];
        Some(View::plain(&cells)) //~ E0515
    }
}

impl ChunkSections for Column {
    fn write_section(&mut self, _: i32, blocks: View<'_>) -> Result<()> {
        Ok(self.0 = Some(blocks)) //~ lifetime
    }
}

fn a_world_that_borrows(engine: &Engine, supplier: impl Supplier + 'static) {
    let supply = Supply::new(&supplier); //~ E0597
    keep(World::new(engine, Dimension::new(0, 16), supply, Default::default()));
}

fn a_reader_during_a_swap(engine: &mut Engine, world: &SharedWorld, next: &mut Standby) {
    std::thread::scope(|scope| {
        scope.spawn(|| world.read_level(engine, LightKind::Sky, [0; 3]));
        keep(engine.commit_swap(next)); //~ E0502
    });
}

fn two_ticks_at_once(engine: &Engine, world: &mut World) {
    std::thread::scope(|scope| {
        scope.spawn(|| world.tick(engine, Tick::SETTLE));
        keep(world.tick(engine, Tick::SETTLE)); //~ E0499
    });
}

fn a_tick_of_a_shared_world(engine: &Engine, world: &mut SharedWorld) {
    keep(world.tick(engine, Tick::SETTLE)); //~ E0599
}

fn a_parallel_job_with_a_cell(engine: &Engine, supplier: &impl Supplier, count: &Unshared<u32>) {
    let (dimension, deliver) = (Dimension::new(0, 16), |_: LitChunk<'_>| Ok(count.set(1)));
    keep(engine.par_light_chunks(dimension, supplier, &[], deliver)); //~ E0277
}

struct OneThread(Rc<Column>);

#[rustfmt::skip]
impl Supplier for OneThread { //~ E0277
    type Chunk = Column;
    fn acquire(&self, _: ChunkPos) -> Result<Option<impl Deref<Target = Column>>> { Ok(None::<&_>) }
}

fn loading_any_library() {
    keep(Engine::open("libwick.so", Default::default())); //~ E0133
}

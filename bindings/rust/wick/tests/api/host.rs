//! A small server, with every trait.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, RwLock};
use wick::*;

pub const AIR: u32 = 0;
pub const STONE: u32 = 1;
pub const TORCH: u32 = 2;
pub const NORTH_TORCH: u32 = 3;
pub const EAST_TORCH: u32 = 4;
pub const DIMENSION: Dimension =
    Dimension { bounds: Some([[0, 0], [1, 1]]), ..Dimension::new(0, 32) };
pub const CHUNKS: [ChunkPos; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];
pub const STATES: [&str; 5] = [
    "minecraft:air",
    "minecraft:stone",
    "minecraft:torch",
    "minecraft:wall_torch[facing=north]",
    "minecraft:wall_torch[facing=east]",
];

pub struct Names(pub &'static [&'static str]);

impl Names {
    fn of(&self, kind: NameKind) -> &[&str] {
        match kind {
            NameKind::State => self.0,
            NameKind::Biome => &["minecraft:plains", "minecraft:desert"],
        }
    }
}

impl Registry for Names {
    fn name_of(&self, kind: NameKind, id: u32) -> Result<Option<Cow<'_, str>>> {
        Ok(self.of(kind).get(id as usize).map(|name| (*name).into()))
    }

    fn id_of(&self, kind: NameKind, name: &str) -> Result<Option<u32>> {
        Ok(self.of(kind).iter().position(|known| *known == name).map(|id| id as u32))
    }
}

pub fn module() -> String {
    std::env::var("WICK_MODULE").expect("WICK_MODULE")
}

pub fn options(registry: impl Registry + 'static) -> EngineOptions {
    EngineOptions { registry: Some(Arc::new(registry)), workers: Some(2), ..Default::default() }
}

pub fn open(options: EngineOptions) -> Engine {
    unsafe { Engine::open(&module(), options) }.unwrap()
}

pub fn vanilla(states: &'static [&'static str]) -> Engine {
    open(EngineOptions { minecraft_data_version: Some(4189), ..options(Names(states)) })
}

pub fn engine() -> Engine {
    vanilla(&STATES)
}

pub fn swap(engine: &mut Engine) {
    unsafe { engine.swap(&module()) }.unwrap();
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, status: Status, text: &str) {
    let error = result.err().expect("it did not fail");
    assert!(error.status() == status && error.to_string().contains(text), "{error:?}");
}

pub struct Column {
    pub blocks: [[u16; SECTION_CELLS]; 2],
    pub biomes: [Biomes; 2],
    pub payloads: [BTreeMap<u16, Vec<u8>>; 2],
    pub light: HashMap<(LightKind, i32), LightArray>,
    pub sections_written: u32,
}

impl Chunk for Column {
    fn view(&self, y: i32) -> Option<View<'_>> {
        Some(View::plain(&self.blocks[y as usize]))
    }
}

impl ChunkLight for Column {
    fn light(&self, kind: LightKind, y: i32) -> Option<SectionLight<'_>> {
        Some(self.light.get(&(kind, y)).map_or(SectionLight::Uniform(0), SectionLight::Mixed))
    }
}

impl ChunkCells for Column {
    fn write_cells(&mut self, y: i32, cells: &[u16], states: &[u32]) -> Result<()> {
        for (cell, state) in cells.iter().zip(states) {
            self.blocks[y as usize][*cell as usize] = *state as u16;
        }
        Ok(())
    }
}

impl ChunkSections for Column {
    fn write_section(&mut self, y: i32, blocks: View<'_>) -> Result<()> {
        self.blocks[y as usize] = std::array::from_fn(|cell| blocks.get(cell).unwrap() as u16);
        self.sections_written += 1;
        Ok(())
    }
}

impl ChunkBiomes for Column {
    fn biomes(&self, y: i32) -> Result<Biomes> {
        Ok(self.biomes[y as usize])
    }

    fn write_biomes(&mut self, y: i32, biomes: &Biomes) -> Result<()> {
        self.biomes[y as usize] = *biomes;
        Ok(())
    }
}

impl ChunkPayloads for Column {
    fn payloads(&self, y: i32) -> Result<impl Iterator<Item = (u16, impl AsRef<[u8]>)>> {
        Ok(self.payloads[y as usize].iter().map(|(cell, bytes)| (*cell, bytes)))
    }

    fn write_payload(&mut self, y: i32, cell: u16, bytes: &[u8]) -> Result<()> {
        match bytes {
            [] => self.payloads[y as usize].remove(&cell),
            _ => self.payloads[y as usize].insert(cell, bytes.into()),
        };
        Ok(())
    }
}

pub struct Server(pub HashMap<ChunkPos, RwLock<Column>>);

impl Server {
    pub fn new() -> Arc<Self> {
        let column = || Column {
            blocks: [[0; SECTION_CELLS]; 2],
            biomes: [[0; 64]; 2],
            payloads: Default::default(),
            light: HashMap::new(),
            sections_written: 0,
        };
        Arc::new(Self(CHUNKS.map(|at| (at, RwLock::new(column()))).into()))
    }

    pub fn column(&self, [x, _, z]: BlockPos) -> impl DerefMut<Target = Column> + '_ {
        self.0[&[x >> 4, z >> 4]].write().unwrap()
    }

    pub fn get(&self, at: BlockPos) -> u32 {
        self.column(at).blocks[at[1] as usize / 16][cell_index(at)].into()
    }

    pub fn set(&self, at: BlockPos, state: u32) {
        self.column(at).blocks[at[1] as usize / 16][cell_index(at)] = state as u16;
    }
}

impl Supplier for Server {
    type Chunk = Column;

    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = Column>>> {
        Ok(self.0.get(&at).map(|column| column.read().unwrap()))
    }
}

impl SupplierMut for Server {
    fn acquire_mut(&self, at: ChunkPos) -> Result<Option<impl DerefMut<Target = Column>>> {
        Ok(self.0.get(&at).map(|column| column.write().unwrap()))
    }
}

/// Gives the events as text, since they cannot outlive their poll.
pub fn settle(engine: &Engine, world: &mut World) -> Vec<String> {
    world.tick(engine, Tick::SETTLE).unwrap();
    let mut seen = Vec::new();
    while let Some(events) = world.poll_events(engine).unwrap() {
        let others = events.filter(|event| !matches!(event, Event::Light { .. }));
        seen.extend(others.map(|event| format!("{event:?}")));
    }
    seen
}

#[track_caller]
pub fn assert_has(events: &[String], text: &str) {
    assert!(events.iter().any(|event| event.contains(text)), "no {text} in {events:?}");
}

pub fn load_all(engine: &Engine, mut world: World) -> World {
    for chunk in CHUNKS {
        world.load_chunk(engine, chunk, Load::default()).unwrap();
    }
    settle(engine, &mut world);
    world
}

pub fn published(engine: &Engine, supply: Supply<impl Supplier + 'static>) -> World {
    let options = WorldOptions { published: true, ..Default::default() };
    load_all(engine, World::new(engine, DIMENSION, supply, options).unwrap())
}

pub fn store(engine: &Engine) -> Store {
    Store::new(engine, DIMENSION, AIR, 0, StoreOptions::default()).unwrap()
}

//! What the crate adds to the cases `chunk` and `torch`: the same work through it, and through the
//! C ABI with no checks or locks. The two take turns, and their light is compared first.

mod raw;
#[path = "../../tests/api/worlds.rs"]
mod worlds;

use std::ops::Deref;
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};
use wick::*;
use worlds::{Area, AreaLight, Column, Section, States, Terrain};

const PLACES: usize = 32;
const AIR: u32 = 0;

/// A torch's cell, and its section as it is not at present: with the torch, or without.
#[derive(Clone)]
struct Place {
    at: BlockPos,
    column: usize,
    section: usize,
    other: Section,
}

/// Safe code that changes what it lends needs a lock, which counts as part of the crate's cost.
struct Locked(Area, Vec<RwLock<Column>>);

impl Supplier for Locked {
    type Chunk = Column;

    fn acquire(&self, at: ChunkPos) -> Result<Option<impl Deref<Target = Column>>> {
        Ok(self.0.index(at).map(|index| self.1[index].read().unwrap()))
    }
}

/// Prints the medians of the times, and of their ratios round by round.
fn compare(name: &str, unit: &str, items: usize, mut raw: impl FnMut(), mut safe: impl FnMut()) {
    let time = |run: &mut dyn FnMut()| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e6 / items as f64
    };
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while start.elapsed() < Duration::from_secs(3) {
        rounds.push((time(&mut raw), time(&mut safe)));
    }
    let median = |of: fn(&(f64, f64)) -> f64| {
        let mut values = Vec::from_iter(rounds.iter().map(of));
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let (raw, safe, ratio) = (median(|it| it.0), median(|it| it.1), median(|it| it.1 / it.0));
    let added = 100.0 * (ratio - 1.0);
    println!("{name:14} C ABI {raw:6.2}, crate {safe:6.2} {unit:9} {added:+.1}%");
}

fn time_chunk(engine: &Engine, unchecked: &raw::Engine, terrain: &Terrain) {
    let (area, chunks) = (terrain.area, terrain.area.chunks());
    let run_raw = |light: &mut AreaLight| unchecked.light_chunks(terrain, &chunks, light);
    let run_safe = |light: &mut AreaLight| {
        let deliver = |chunk: LitChunk<'_>| {
            light.take_chunk(chunk);
            Ok(())
        };
        engine.light_chunks(area.dimension, terrain, &chunks, deliver).unwrap();
    };
    let (mut theirs, mut ours) = (AreaLight::new(area), AreaLight::new(area));
    run_raw(&mut theirs);
    run_safe(&mut ours);
    assert_eq!(theirs.sections_unlike(&terrain.light) + ours.sections_unlike(&terrain.light), 0);
    compare("chunk", "us/chunk", chunks.len(), || run_raw(&mut theirs), || run_safe(&mut ours));
}

/// Spread over the inner chunks: on the ground, or on the floor of a cave at least 16 below that.
fn find_places(terrain: &Terrain, states: &States, torch: u32, in_caves: bool) -> Vec<Place> {
    let Area { dimension: Dimension { min_y, height, .. }, first, size } = terrain.area;
    let spread = |axis: usize, fraction: u32| {
        16 * (first[axis] + 1)
            + ((i64::from(fraction) * 16 * i64::from(size[axis] - 2)) >> 32) as i32
    };
    let place = |i: u32| {
        let (x, z) = (spread(0, i.wrapping_mul(0xC13FA9A9)), spread(1, i.wrapping_mul(0x91E10DA5)));
        let column = terrain.area.index([x >> 4, z >> 4])?;
        let state = |y: i32| terrain.columns[column].view(y >> 4)?.get(cell_index([x, y, z]));
        let is_opaque = |y| state(y).is_some_and(|state| states.0[state as usize].opacity == 15);
        let ground = (min_y..min_y + height as i32 - 1).rev().find(|y| is_opaque(*y))?;
        let mut candidates =
            if in_caves { min_y + 1..=ground - 16 } else { ground + 1..=ground + 1 };
        let y = candidates.find(|y| state(*y) == Some(AIR) && is_opaque(y - 1))?;
        let view = terrain.columns[column].view(y >> 4)?;
        let mut cells = Vec::from_iter((0..SECTION_CELLS).filter_map(|cell| view.get(cell)));
        cells[cell_index([x, y, z])] = torch;
        let section = ((y - min_y) >> 4) as usize;
        Some(Place { at: [x, y, z], column, section, other: pack(&cells) })
    };
    (1..4096).filter_map(place).take(PLACES).collect()
}

fn pack(cells: &[u32]) -> Section {
    let mut palette = cells.to_vec();
    palette.sort();
    palette.dedup();
    let bits = palette.len().next_power_of_two().trailing_zeros().max(4);
    let index = |state| palette.binary_search(state).unwrap() as u64;
    let words = cells.chunks(64 / bits as usize).flat_map(|some| {
        let word = some.iter().rev().fold(0, |word, state| (word << bits) | index(state));
        [word as u32, (word >> 32) as u32]
    });
    Section { bits, words: words.collect(), palette }
}

fn time_torch(
    name: &str,
    (engine, unchecked): (&Engine, &raw::Engine),
    terrain: &Terrain,
    torch: u32,
    places: Vec<Place>,
) -> Result<()> {
    let area = terrain.area;
    let host = Arc::new(Locked(area, terrain.columns.iter().cloned().map(RwLock::new).collect()));
    let mut world =
        World::new(engine, area.dimension, Supply::new(host.clone()), Default::default())?;
    for chunk in area.chunks() {
        world.load_chunk(engine, chunk, Load::default())?;
    }
    let mut raw_world = raw::World::new(unchecked, terrain);
    let steps = [(AIR, torch), (torch, AIR)];
    let mut step_raw = |place: &mut Place, (old, new), light: &mut AreaLight| {
        raw_world.swap_section(place.column, place.section, &mut place.other);
        raw_world.settle(place.at, old, new, light);
    };
    let mut step_safe = |place: &mut Place, (old, new), light: &mut AreaLight| {
        let column = &host.1[place.column];
        std::mem::swap(&mut column.write().unwrap().sections[place.section], &mut place.other);
        world.blocks_changed(engine, &[BlockChange::new(place.at, old, new)]).unwrap();
        world.tick(engine, Tick::default()).unwrap();
        light.take_events(engine, &mut world).unwrap();
    };

    let (mut theirs, mut ours) = (AreaLight::new(area), AreaLight::new(area));
    let (count, mut their_places, mut our_places) = (places.len(), places.clone(), places);
    for (their_place, our_place) in their_places.iter_mut().zip(&mut our_places) {
        for step in steps {
            step_raw(their_place, step, &mut theirs);
            step_safe(our_place, step, &mut ours);
            assert_eq!(ours.sections_unlike(&theirs), 0);
            let at = our_place.at;
            let level = ours.get(ours.entry(0, at.map(|axis| axis >> 4))).level(cell_index(at));
            assert!(step.1 == AIR || level >= 14);
        }
    }
    assert_eq!(ours.sections_unlike(&terrain.light), 0);
    let run_raw = || {
        for place in &mut their_places {
            steps.into_iter().for_each(|step| step_raw(place, step, &mut theirs));
        }
    };
    let run_safe = || {
        for place in &mut our_places {
            steps.into_iter().for_each(|step| step_safe(place, step, &mut ours));
        }
    };
    compare(name, "us/pair", count, run_raw, run_safe);
    Ok(())
}

fn main() -> Result<()> {
    let (states, terrains) = worlds::read();
    let (states, terrain) = (Arc::new(states), &terrains[0]);
    let module = std::env::var("WICK_MODULE").expect("WICK_MODULE");
    let registry = Some(states.clone() as _);
    let options = EngineOptions { registry, workers: Some(0), ..Default::default() };
    let engine = unsafe { Engine::open(&module, options) }?;
    let unchecked = raw::Engine::open(&module, states.clone());
    time_chunk(&engine, &unchecked, terrain);

    let torch = BlockInfo { emission: 14, ..Default::default() };
    let torch = states.0.iter().position(|state| *state == torch).expect("a torch") as u32;
    for (name, in_caves) in [("torch surface", false), ("torch cave", true)] {
        let places = find_places(terrain, &states, torch, in_caves);
        time_torch(name, (&engine, &unchecked), terrain, torch, places)?;
    }
    Ok(())
}

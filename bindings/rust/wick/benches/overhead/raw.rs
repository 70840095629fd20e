//! The baseline: a host as it would be in C, which shares only its data with the crate's.

use crate::worlds::{Area, AreaLight, Column, Section, States, Terrain};
use std::ffi::{c_void, CString};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use wick::{sys::*, BlockPos, ChunkPos, SectionLight};

fn size<T>() -> u32 {
    size_of::<T>() as u32
}

struct Chunks {
    area: Area,
    columns: *const Column,
}

unsafe extern "C" fn describe(states: *mut c_void, state: u32, out: *mut wick_block_info) -> i32 {
    let (states, out) = (&*states.cast::<States>(), &mut *out);
    let info = &states.0[state as usize];
    (out.emission, out.opacity, out.faces) =
        (info.emission.into(), info.opacity.into(), info.faces);
    WICK_OK
}

unsafe extern "C" fn acquire(
    all: *mut c_void,
    x: i32,
    z: i32,
    _: u32,
    to: *mut *mut c_void,
) -> i32 {
    let all = &*all.cast::<Chunks>();
    let Some(index) = all.area.index([x, z]) else { return WICK_ABSENT };
    *to = all.columns.add(index).cast_mut().cast();
    WICK_OK
}

unsafe extern "C" fn view(_: *mut c_void, column: *mut c_void, y: i32, to: *mut wick_view) -> i32 {
    let (column, to) = (&*column.cast::<Column>(), &mut *to);
    let section = column.sections.get_unchecked((y - column.first_section) as usize);
    (to.bits, to.data) = (section.bits, section.words.as_ptr().cast());
    if !section.palette.is_empty() {
        to.palette = section.palette.as_ptr().cast();
        to.palette_count = section.palette.len() as u32;
    }
    WICK_OK
}

fn supplier(chunks: &Chunks) -> wick_supplier {
    wick_supplier {
        size: size::<wick_supplier>(),
        flags: WICK_SUPPLIER_LASTING_VIEWS,
        context: (&raw const *chunks).cast_mut().cast(),
        acquire: Some(acquire),
        view_blocks: Some(view),
        ..Default::default()
    }
}

unsafe fn section_light<'a>(level: u8, array: *const u8) -> SectionLight<'a> {
    array
        .cast::<wick::LightArray>()
        .as_ref()
        .map_or(SectionLight::Uniform(level), SectionLight::Mixed)
}

unsafe extern "C" fn deliver(copy: *mut c_void, light: *const wick_chunk_light) -> i32 {
    let (copy, light) = (&mut *copy.cast::<AreaLight>(), &*light);
    for kind in 0..2 {
        let first = copy.entry(kind, [light.x, light.first_section, light.z]);
        for i in 0..light.section_count as usize {
            copy.set(
                first + i,
                section_light(*light.levels[kind].add(i), *light.arrays[kind].add(i)),
            );
        }
    }
    WICK_OK
}

/// It lasts until the process ends.
pub struct Engine {
    raw: *mut wick_engine,
    world: &'static wick_world_api,
    light: &'static wick_light_api,
}

impl Engine {
    pub fn open(module: &str, states: Arc<States>) -> Self {
        let registry = wick_registry {
            size: size::<wick_registry>(),
            context: Arc::into_raw(states).cast_mut().cast(),
            describe: Some(describe),
            ..Default::default()
        };
        let options = wick_engine_options {
            size: size::<wick_engine_options>(),
            workers: WICK_NO_WORKERS,
            registry: &registry,
            ..Default::default()
        };
        let (path, mut loader) = (CString::new(module).unwrap(), null_mut());
        unsafe {
            assert_eq!(wick_linked_open(path.as_ptr(), &options, &mut loader, null_mut()), WICK_OK);
            let find = (*wick_linked_core(loader)).find_table.unwrap();
            Self {
                raw: wick_linked_engine(loader),
                world: &*find(WICK_WORLD_API.as_ptr().cast()).cast(),
                light: &*find(WICK_LIGHT_API.as_ptr().cast()).cast(),
            }
        }
    }

    pub fn light_chunks(&self, terrain: &Terrain, chunks: &[ChunkPos], copy: &mut AreaLight) {
        let all = Chunks { area: terrain.area, columns: terrain.columns.as_ptr() };
        let job = wick_light_job {
            size: size::<wick_light_job>(),
            flags: 0,
            min_y: all.area.dimension.min_y,
            height: all.area.dimension.height,
            supplier: &supplier(&all),
            context: (&raw mut *copy).cast(),
            deliver: Some(deliver),
        };
        let (first, count) = (chunks.as_ptr().cast(), chunks.len() as u32);
        let light_chunks = self.light.light_chunks.unwrap();
        let status =
            unsafe { light_chunks(self.raw, &job, first, count, size::<ChunkPos>(), null_mut()) };
        assert_eq!(status, WICK_OK);
    }
}

pub struct World<'a> {
    engine: &'a Engine,
    handle: wick_handle,
    chunks: &'static Chunks,
}

impl<'a> World<'a> {
    pub fn new(engine: &'a Engine, terrain: &Terrain) -> Self {
        let (area, columns) = (terrain.area, terrain.columns.clone().leak().as_mut_ptr());
        let chunks = Box::leak(Box::new(Chunks { area, columns }));
        let [[min_chunk_x, min_chunk_z], [max_chunk_x, max_chunk_z]] =
            area.dimension.bounds.unwrap();
        let options = wick_world_options {
            size: size::<wick_world_options>(),
            flags: WICK_WORLD_BOUNDED,
            min_y: area.dimension.min_y,
            height: area.dimension.height,
            supplier: &supplier(chunks),
            min_chunk_x,
            min_chunk_z,
            max_chunk_x,
            max_chunk_z,
            ..Default::default()
        };
        let (Engine { raw, world: api, .. }, mut handle) = (engine, 0);
        unsafe {
            assert_eq!(api.create_world.unwrap()(*raw, &options, &mut handle, null_mut()), WICK_OK);
            for [x, z] in area.chunks() {
                assert_eq!(api.load_chunk.unwrap()(*raw, handle, x, z, 0, 0, null_mut()), WICK_OK);
            }
        }
        Self { engine, handle, chunks }
    }

    pub fn swap_section(&mut self, column: usize, section: usize, other: &mut Section) {
        let column = unsafe { &mut *self.chunks.columns.add(column).cast_mut() };
        std::mem::swap(&mut column.sections[section], other);
    }

    /// Reports a change, ticks, and applies the events.
    pub fn settle(
        &mut self,
        [x, y, z]: BlockPos,
        old_state: u32,
        new_state: u32,
        copy: &mut AreaLight,
    ) {
        let (Engine { raw, world: api, .. }, world, error) = (self.engine, self.handle, null_mut());
        let change = wick_block_change { x, y, z, flags: WICK_CHANGE_STATES, old_state, new_state };
        let mut room = MaybeUninit::<[wick_event; 32]>::uninit();
        let (events, mut count) = (room.as_mut_ptr().cast::<wick_event>(), 1);
        unsafe {
            let stride = size::<wick_block_change>();
            assert_eq!(
                api.blocks_changed.unwrap()(*raw, world, &change, 1, stride, error),
                WICK_OK
            );
            assert_eq!(api.tick.unwrap()(*raw, world, null(), null_mut(), error), WICK_OK);
            while count > 0 {
                let (poll, stride) = (api.poll_events.unwrap(), size::<wick_event>());
                assert_eq!(poll(*raw, world, events, 32, stride, &mut count, error), WICK_OK);
                for event in std::slice::from_raw_parts(events, count as usize) {
                    if event.kind == WICK_EVENT_LIGHT {
                        let entry = copy.entry(event.detail as usize, [event.x, event.y, event.z]);
                        copy.set(entry, section_light(event.value as u8, event.data.cast()));
                    }
                }
            }
        }
    }
}

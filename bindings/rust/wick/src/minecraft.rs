//! The facts and formats of Minecraft Java. Most of it needs the engine's data version.

use crate::callback::{answer, note_missing, writing, Context};
use crate::ffi::{c_string, count, flag, text, unless};
use crate::{
    sys, BlockInfo, BlockPos, Buffer, ChunkPos, Engine, NameKind, Result, SharedWorld, StandIn,
    Status, Store, Transform,
};
use std::ffi::{c_char, c_void, CStr};
use std::io::Write;
use std::ptr::null;

/// The forms of a chunk's light on the wire. Neither has the packet's length or id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum LightForm {
    /// All of the packet Update Light.
    Update = sys::WICK_LIGHT_UPDATE,
    /// The end of the chunk's own packet, from 1.18.
    InChunk = sys::WICK_LIGHT_IN_CHUNK,
}

/// The formats in which a schematic can be saved. Sponge 1 loads too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum SchematicFormat {
    Sponge2 = sys::WICK_SCHEMATIC_SPONGE_2,
    #[default]
    Sponge3 = sys::WICK_SCHEMATIC_SPONGE_3,
    Structure = sys::WICK_SCHEMATIC_STRUCTURE,
    Litematica = sys::WICK_SCHEMATIC_LITEMATICA,
}

/// A file's `WICK_SCHEMATIC_*` format and data version, and as `WICK_LOST_*` what did not carry over.
pub type SchematicInfo = sys::wick_schematic_info;

/// Gives the state or biome to use for a name that the registry lacks.
pub type Substitute<'a> = &'a mut dyn FnMut(NameKind, &str) -> Option<u32>;

/// How a schematic is loaded.
#[derive(Default)]
pub struct SchematicLoadOptions<'a> {
    /// Where its lowest corner goes. By default only the distance from its origin is certain.
    pub corner: Option<BlockPos>,
    /// Default: such a name fails the call.
    pub substitute: Option<Substitute<'a>>,
}

/// How a schematic is saved.
#[derive(Clone, Copy, Debug, Default)]
pub struct SchematicSaveOptions<'a> {
    /// Of the file.
    pub format: SchematicFormat,
    /// Whose names the file gets. Default: the host's.
    pub data_version: Option<u32>,
    /// For formats that have one.
    pub name: Option<&'a str>,
}

impl Engine {
    /// What the engine holds of a state, after the registry's changes.
    pub fn describe_state(&self, state: u32) -> Result<BlockInfo> {
        ask!(self, minecraft.describe_state(state) -> sized!(wick_block_info {}))
            .map(|raw| BlockInfo::from_raw(&raw))
    }

    /// The host's state or biome for a name of any version, in which the namespace and properties
    /// may be left out.
    pub fn find_name(&self, kind: NameKind, name: &str) -> Result<Option<u32>> {
        let (first, length) = (name.as_ptr().cast(), count(name.as_bytes())?);
        unless(Status::Absent, ask!(self, minecraft.find_name(kind as u32, first, length) -> 0))
    }

    /// The state that is mirrored and turned. A [`Turner`](crate::Turner) may call it.
    pub fn turn_state(&self, how: Transform, state: u32) -> Result<u32> {
        ask!(self, minecraft.turn_state(how.mirror as u32, how.turns) -> state)
    }

    /// Likewise a buffer's entity, with the directions in it.
    pub fn turn_entity(&self, how: Transform, entity: &[u8]) -> Result<Vec<u8>> {
        let (first, length, mut turned) = (entity.as_ptr().cast(), count(entity)?, Vec::new());
        let Transform { mirror, turns } = how;
        writing(self, &mut turned, |write, to| {
            call!(self, minecraft.turn_entity(mirror as u32, turns, first, length, write, to))
        })?;
        Ok(turned)
    }

    /// The compound from which the game spawns a buffer's entity at a point.
    pub fn place_entity(&self, [x, y, z]: [f64; 3], entity: &[u8]) -> Result<Vec<u8>> {
        let (first, length, mut placed) = (entity.as_ptr().cast(), count(entity)?, Vec::new());
        writing(self, &mut placed, |write, to| {
            call!(self, minecraft.place_entity(x, y, z, first, length, write, to))
        })?;
        Ok(placed)
    }
}

impl Store {
    /// Replaces a chunk by one of a region file, given as uncompressed NBT of 1.14 or later. With
    /// `stand_ins`, a name that the registry lacks is added there, and does not fail the call.
    pub fn import_chunk(
        &self,
        engine: &Engine,
        [x, z]: ChunkPos,
        nbt: &[u8],
        stand_ins: Option<&mut Vec<StandIn>>,
    ) -> Result<()> {
        let mut options = sized!(wick_import_options {});
        if let Some(found) = stand_ins {
            options.missing = Some(note_missing);
            options.context = (&raw mut *found).cast();
        }
        let (store, first, length) = (self.handle(engine)?, nbt.as_ptr().cast(), nbt.len() as u64);
        call!(engine, minecraft.import_chunk(store, x, z, first, length, &options))
    }

    /// Writes a chunk as uncompressed NBT.
    pub fn export_chunk(&self, engine: &Engine, [x, z]: ChunkPos, out: impl Write) -> Result<()> {
        let store = self.handle(engine)?;
        writing(engine, out, |write, to| {
            call!(engine, minecraft.export_chunk(store, x, z, write, to))
        })
    }
}

unsafe extern "C" fn substitute(
    context: *mut c_void,
    kind: u32,
    name: *const c_char,
    length: u32,
    id: *mut u32,
) -> sys::wick_status {
    unsafe {
        Context::<Substitute<'_>>::run_mut(context, |find| {
            let found = NameKind::from_raw(kind).and_then(|kind| find(kind, &text(name, length)));
            Ok(answer(found, id))
        })
    }
}

impl Buffer {
    /// Reads a schematic of any format, with its extent and origin.
    pub fn load_schematic(
        engine: &Engine,
        bytes: &[u8],
        options: SchematicLoadOptions<'_>,
    ) -> Result<(Self, SchematicInfo)> {
        let flags = flag(options.corner.is_some(), sys::WICK_SCHEMATIC_AT_CORNER);
        let [x, y, z] = options.corner.unwrap_or_default();
        let mut raw = sized!(wick_schematic_load_options { flags, x, y, z });
        let mut context = options.substitute.map(|find| Context::new(engine, find));
        if let Some(context) = &mut context {
            raw.substitute = Some(substitute);
            raw.context = context.as_mut_ptr();
        }
        let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
        let mut info = sized!(wick_schematic_info {});
        let buffer = ask!(engine, minecraft.load_schematic(first, length, &raw, &mut info) -> 0)?;
        Ok((Self::adopt(engine, buffer), info))
    }

    /// Writes its extent as a gzipped schematic. It takes the buffer mutably, as that must not
    /// change meanwhile.
    pub fn save_schematic(
        &mut self,
        engine: &Engine,
        options: SchematicSaveOptions<'_>,
        out: impl Write,
    ) -> Result<SchematicInfo> {
        let (buffer, name) = (self.handle(engine)?, options.name.map(c_string).transpose()?);
        let raw = sized!(wick_schematic_save_options {
            format: options.format as u32,
            data_version: options.data_version.unwrap_or(0),
            name: name.as_deref().map_or(null(), CStr::as_ptr),
        });
        let info = sized!(wick_schematic_info {});
        writing(
            engine,
            out,
            |write, to| ask!(engine, minecraft.save_schematic(buffer, &raw, write, to) -> info),
        )
    }

    /// A copy that is mirrored and turned, with the game's blocks and entities in it.
    pub fn turn(&self, engine: &Engine, how: Transform) -> Result<Self> {
        let (source, mirror) = (self.handle(engine)?, how.mirror as u32);
        let turned = ask!(engine, minecraft.turn_buffer(source, mirror, how.turns) -> 0)?;
        Ok(Self::adopt(engine, turned))
    }
}

impl SharedWorld {
    /// Appends a chunk's published light to `out`, for a client of any protocol from 477 (1.14) on.
    ///
    /// `version` is what the client has, at first 0. Only sections that have changed since are
    /// written, and it is raised. Gives the count of bytes, which is 0 if there is nothing to send,
    /// or `None` if the chunk is not lit.
    pub fn encode_light(
        &self,
        engine: &Engine,
        [x, z]: ChunkPos,
        protocol: u32,
        form: LightForm,
        version: &mut u64,
        out: &mut Vec<u8>,
    ) -> Result<Option<usize>> {
        let room = (self.0.height / 16 + 2) * 2 * (sys::WICK_LIGHT_BYTES + 2) + 192;
        out.reserve(room as usize);
        let (world, to) = (self.handle(engine)?, out.spare_capacity_mut().as_mut_ptr().cast());
        let length = ask!(
            engine,
            minecraft.encode_light(world, x, z, protocol, form as u32, version, to, room) -> 0
        );
        let length = unless(Status::NotReady, length)?.map(|length| length as usize);
        unsafe { out.set_len(out.len() + length.unwrap_or(0)) };
        Ok(length)
    }
}

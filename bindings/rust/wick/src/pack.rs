//! Packs: stores as bytes, with states and biomes by name.

use crate::callback::{note_missing, write_to, writing, Context};
use crate::ffi::{c_string, cache_bytes, collect, count, flag, slice, stride};
use crate::{sys, ChunkPos, Engine, Error, Result, StandIn, Status, Store, StoreOptions};
use std::ffi::{c_char, c_void, CStr};
use std::io::Write;
use std::ptr::null;
use std::sync::Arc;

/// The host's own compression of chunks. Any thread may call it, and several at once.
pub trait Codec: Send + Sync {
    /// Up to 27 bytes. A pack records it, and opens only with a codec of that name.
    fn name(&self) -> &str;
    /// Equal input must give equal output.
    fn encode(&self, plain: &[u8]) -> Result<Vec<u8>>;
    /// Fills all of `plain`, or fails.
    fn decode(&self, encoded: &[u8], plain: &mut [u8]) -> Result<()>;
}

type Coding = Context<Arc<dyn Codec>>;

/// Keeps a codec alive for a store and its clones.
#[derive(Clone)]
pub(crate) struct LoadedCodec(Arc<Coding>);

impl LoadedCodec {
    pub fn new(
        engine: &Engine,
        codec: Option<Arc<dyn Codec>>,
    ) -> Result<Option<(sys::wick_codec, Self)>> {
        let Some(codec) = codec else { return Ok(None) };
        let (name, loaded) = (c_string(codec.name())?, Self(Arc::new(Coding::new(engine, codec))));
        let context = loaded.0.as_ptr();
        let mut table = sized!(wick_codec { context, encode: Some(encode), decode: Some(decode) });
        if name.count_bytes() >= table.name.len() {
            let message = format!("the codec's name {name:?} is longer than 27 bytes");
            return Err(Error::new(Status::Limit, message));
        }
        for (to, byte) in table.name.iter_mut().zip(name.as_bytes()) {
            *to = *byte as c_char;
        }
        Ok(Some((table, loaded)))
    }
}

unsafe extern "C" fn encode(
    context: *mut c_void,
    plain: *const c_void,
    length: u64,
    write: sys::wick_write_fn,
    writer: *mut c_void,
) -> sys::wick_status {
    unsafe {
        Coding::run(context, |codec| {
            Ok(write_to(write, writer, &codec.encode(slice(plain.cast(), length))?))
        })
    }
}

unsafe extern "C" fn decode(
    context: *mut c_void,
    encoded: *const c_void,
    length: u64,
    plain: *mut c_void,
    plain_length: u64,
) -> sys::wick_status {
    unsafe {
        let mut room: &mut [u8] = &mut [];
        if plain_length > 0 {
            plain.cast::<u8>().write_bytes(0, plain_length as usize); // it is not initialised
            room = std::slice::from_raw_parts_mut(plain.cast(), plain_length as usize);
        }
        Coding::run(context, |codec| {
            codec.decode(slice(encoded.cast(), length), room).map(|()| sys::WICK_OK)
        })
    }
}

/// How hard a pack is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum PackLevel {
    /// As cold chunks are, so those are only copied.
    #[default]
    Default = sys::WICK_PACK_DEFAULT,
    /// LZ4.
    Fast = sys::WICK_PACK_FAST,
    /// zstd at a high level, and only the light that cannot be computed.
    Small = sys::WICK_PACK_SMALL,
}

/// What to read of a pack, and how.
#[derive(Clone, Default)]
pub struct UnpackOptions<'a> {
    /// The first and last chunk to read. Default: all.
    pub area: Option<[ChunkPos; 2]>,
    /// The name of a dimension among the pack's members. Default: the first.
    pub dimension: Option<&'a str>,
    /// Decode each chunk now, rather than when it is first used.
    pub decode: bool,
    /// Of the new store. It needs the codec that the pack was made with, if any.
    pub store: StoreOptions,
}

/// What a pack holds.
pub type PackInfo = sys::wick_pack_info;

/// A part of the pack of a whole world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'a> {
    /// Such as `c"minecraft:the_nether"`.
    pub name: &'a CStr,
    /// Whether the bytes are the pack of one store, and not the host's own.
    pub is_dimension: bool,
    /// Its contents.
    pub bytes: &'a [u8],
}

impl Store {
    /// Writes it for this or any later module. Equal contents give equal bytes.
    pub fn pack(&self, engine: &Engine, level: PackLevel, out: impl Write) -> Result<()> {
        let store = self.handle(engine)?;
        writing(engine, out, |write, to| call!(engine, store.pack(store, level as u32, write, to)))
    }

    /// Reads a pack. Beside the store it gives the names that the registry lacks.
    pub fn unpack(
        engine: &Engine,
        bytes: &[u8],
        options: UnpackOptions<'_>,
    ) -> Result<(Self, Vec<StandIn>)> {
        let (table, codec) = LoadedCodec::new(engine, options.store.codec)?.unzip();
        let dimension = options.dimension.map(c_string).transpose()?;
        let mut missing = Vec::<StandIn>::new();
        let mut raw = sized!(wick_unpack_options {
            flags: flag(options.area.is_some(), sys::WICK_UNPACK_AREA)
                | flag(options.decode, sys::WICK_UNPACK_DECODE),
            decoded_bytes: cache_bytes(options.store.decoded_bytes),
            codec: table.as_ref().map_or(null(), |table| table),
            heightmaps: options.store.heightmaps.into(),
            missing: Some(note_missing),
            context: (&raw mut missing).cast(),
            dimension: dimension.as_deref().map_or(null(), CStr::as_ptr),
        });
        [[raw.min_chunk_x, raw.min_chunk_z], [raw.max_chunk_x, raw.max_chunk_z]] =
            options.area.unwrap_or_default();
        let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
        let store = ask!(engine, store.unpack(first, length, &raw) -> 0)?;
        Ok((Self::adopt(engine, store, codec), missing))
    }
}

impl Engine {
    /// Checks every byte of a pack against its checksum, and describes its first dimension.
    pub fn pack_info(&self, bytes: &[u8]) -> Result<PackInfo> {
        let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
        ask!(self, store.pack_info(first, length) -> sized!(wick_pack_info {}))
    }

    /// The members of a pack. That of a single store has one, itself, with an empty name.
    pub fn list_members<'a>(&self, bytes: &'a [u8]) -> Result<Vec<Member<'a>>> {
        let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
        let stride = stride::<sys::wick_pack_member>();
        let fill = |to, room| ask!(self, store.list_members(first, length, to, room, stride) -> 0);
        let members = unsafe { collect(fill) }?.into_iter().filter_map(|raw| {
            Some(Member {
                name: unsafe { CStr::from_ptr(raw.name) },
                is_dimension: match raw.kind {
                    sys::WICK_MEMBER_DIMENSION => true,
                    sys::WICK_MEMBER_DATA => false,
                    _ => return None,
                },
                bytes: unsafe { slice(raw.bytes.cast(), raw.length) },
            })
        });
        Ok(members.collect())
    }

    /// Writes a pack of these members, of which one at least is a dimension.
    pub fn join_members(&self, members: &[Member<'_>], out: impl Write) -> Result<()> {
        let raw = Vec::from_iter(members.iter().map(|member| sys::wick_pack_member {
            name: member.name.as_ptr(),
            bytes: member.bytes.as_ptr().cast(),
            length: member.bytes.len() as u64,
            kind: match member.is_dimension {
                true => sys::WICK_MEMBER_DIMENSION,
                false => sys::WICK_MEMBER_DATA,
            },
            ..Default::default()
        }));
        let (first, count, stride) =
            (raw.as_ptr(), count(&raw)?, stride::<sys::wick_pack_member>());
        writing(self, out, |write, to| {
            call!(self, store.join_members(first, count, stride, write, to))
        })
    }
}

//! What the host tells the module about its block states.

use crate::callback::{answer, Context};
use crate::ffi::{count, text};
use crate::{sys, Error, Host, Result};
use std::borrow::Cow;
use std::ffi::{c_char, c_void};

/// What a number or a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum NameKind {
    State = sys::WICK_NAME_STATE,
    Biome = sys::WICK_NAME_BIOME,
}

impl NameKind {
    pub(crate) fn from_raw(kind: u32) -> Option<Self> {
        [Self::State, Self::Biome].into_iter().find(|known| *known as u32 == kind)
    }
}

/// What light and edits know of a state. The default is a clear, dark cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockInfo {
    /// 0 to 15.
    pub emission: u8,
    /// 0 to 15. A step into the cell costs this, and at least 1.
    pub opacity: u8,
    /// Whether it is any kind of air.
    pub is_air: bool,
    /// A bit for each kind of heightmap that counts the block.
    pub heightmaps: u8,
    /// What the block covers of its faces down, up, north, south, west and east, as in
    /// `registry.h`. Leave them zero for a full block.
    pub faces: [[u16; 16]; 6],
}

impl BlockInfo {
    pub(crate) fn from_raw(raw: &sys::wick_block_info) -> Self {
        Self {
            emission: raw.emission as u8,
            opacity: raw.opacity as u8,
            is_air: raw.flags & sys::WICK_BLOCK_AIR != 0,
            heightmaps: raw.flags as u8,
            faces: raw.faces,
        }
    }
}

/// The host's block states and biomes, which are numbers of its own choosing.
///
/// Any thread may call it, one at a time. With a Minecraft data version it needs only the names.
pub trait Registry: Send + Sync {
    /// Is asked once for each state, until [`registry_changed`](crate::Engine::registry_changed).
    /// `vanilla` is what the module knows of it by its name, or else the default. `None` keeps
    /// that, and has an unknown state logged.
    fn describe(&self, state: u32, vanilla: BlockInfo) -> Result<Option<BlockInfo>> {
        let _ = (state, vanilla);
        Ok(None)
    }

    /// The name of a state or biome. Saving and all of Minecraft need it.
    fn name_of(&self, kind: NameKind, id: u32) -> Result<Option<Cow<'_, str>>> {
        let _ = (kind, id);
        Err(Error::host("the registry does not implement name_of"))
    }

    /// The reverse, which loading needs. A vanilla state comes with its namespace and all its
    /// properties, in alphabetical order.
    fn id_of(&self, kind: NameKind, name: &str) -> Result<Option<u32>> {
        let _ = (kind, name);
        Err(Error::host("the registry does not implement id_of"))
    }
}

pub(crate) fn table(host: &Context<Host>) -> sys::wick_registry {
    sized!(wick_registry {
        context: host.as_ptr(),
        describe: Some(describe),
        name_of: Some(name_of),
        id_of: Some(id_of),
    })
}

unsafe fn run(
    context: *mut c_void,
    body: impl FnOnce(&dyn Registry) -> Result<sys::wick_status>,
) -> sys::wick_status {
    unsafe {
        Context::<Host>::run(context, |host| {
            host.registry.as_deref().map_or(Ok(sys::WICK_ABSENT), body)
        })
    }
}

unsafe extern "C" fn describe(
    context: *mut c_void,
    state: u32,
    raw: *mut sys::wick_block_info,
) -> sys::wick_status {
    unsafe {
        let raw = &mut *raw;
        run(context, |registry| {
            let Some(info) = registry.describe(state, BlockInfo::from_raw(raw))? else {
                return Ok(sys::WICK_ABSENT);
            };
            (raw.emission, raw.opacity) = (info.emission.into(), info.opacity.into());
            raw.flags = u32::from(info.heightmaps) | (u32::from(info.is_air) * sys::WICK_BLOCK_AIR);
            raw.faces = info.faces;
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn name_of(
    context: *mut c_void,
    kind: u32,
    id: u32,
    room: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> sys::wick_status {
    let Some(kind) = NameKind::from_raw(kind) else { return sys::WICK_ABSENT };
    unsafe {
        run(context, |registry| {
            let Some(name) = registry.name_of(kind, id)? else { return Ok(sys::WICK_ABSENT) };
            *length = count(name.as_bytes())?;
            room.copy_from_nonoverlapping(name.as_ptr().cast(), capacity.min(*length) as usize);
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn id_of(
    context: *mut c_void,
    kind: u32,
    name: *const c_char,
    length: u32,
    id: *mut u32,
) -> sys::wick_status {
    let Some(kind) = NameKind::from_raw(kind) else { return sys::WICK_ABSENT };
    unsafe { run(context, |registry| Ok(answer(registry.id_of(kind, &text(name, length))?, id))) }
}

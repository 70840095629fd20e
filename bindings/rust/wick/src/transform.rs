//! Mirroring and turning a buffer.

use crate::callback::{write_to, Context};
use crate::ffi::slice;
use crate::{sys, Buffer, Engine, Result};
use std::ffi::c_void;

/// Which directions change places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Mirror {
    /// None.
    #[default]
    None = sys::WICK_MIRROR_NONE,
    /// East and west.
    X = sys::WICK_MIRROR_X,
    /// North and south.
    Z = sys::WICK_MIRROR_Z,
}

/// A mirror and then a turn, about the vertical line where x and z are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transform {
    /// Comes first.
    pub mirror: Mirror,
    /// 0 to 3 quarter turns, clockwise from above: north becomes east.
    pub turns: u32,
}

/// Turns the things in a buffer. By default they move, but stay as they are, as with `()`.
pub trait Turner {
    /// The state that is turned, such as a stair's. It is asked once for each.
    fn state(&mut self, state: u32) -> Result<u32> {
        Ok(state)
    }

    /// A payload's new bytes, if they change.
    fn payload(&mut self, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let _ = bytes;
        Ok(None)
    }

    /// Likewise an entity's. `at` is its point after the move.
    fn entity(&mut self, at: &mut [f64; 3], bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        let _ = (at, bytes);
        Ok(None)
    }
}

impl Turner for () {}

type Turning<'a> = Context<&'a mut dyn Turner>;

impl Buffer {
    /// A copy that is mirrored and turned. For Minecraft's blocks there is [`turn`](Self::turn).
    pub fn transform(&self, engine: &Engine, how: Transform, by: &mut dyn Turner) -> Result<Self> {
        let mut context = Turning::new(engine, by);
        let raw = sized!(wick_transform {
            mirror: how.mirror as u32,
            turns: how.turns,
            context: context.as_mut_ptr(),
            map_state: Some(map_state),
            map_payload: Some(map_payload),
            map_entity: Some(map_entity),
        });
        Ok(Self::adopt(engine, ask!(engine, edit.transform(self.handle(engine)?, &raw) -> 0)?))
    }
}

unsafe extern "C" fn map_state(
    context: *mut c_void,
    _mirror: u32,
    _turns: u32,
    state: *mut u32,
) -> sys::wick_status {
    unsafe {
        Turning::run_mut(context, |turner| {
            *state = turner.state(*state)?;
            Ok(sys::WICK_OK)
        })
    }
}

unsafe extern "C" fn map_payload(
    context: *mut c_void,
    _mirror: u32,
    _turns: u32,
    bytes: *const c_void,
    length: u32,
    write: sys::wick_write_fn,
    sink: *mut c_void,
) -> sys::wick_status {
    unsafe {
        Turning::run_mut(context, |turner| {
            let turned = turner.payload(slice(bytes.cast(), length))?;
            Ok(turned.map_or(sys::WICK_OK, |bytes| write_to(write, sink, &bytes)))
        })
    }
}

unsafe extern "C" fn map_entity(
    context: *mut c_void,
    _mirror: u32,
    _turns: u32,
    at: *mut f64,
    bytes: *const c_void,
    length: u32,
    write: sys::wick_write_fn,
    sink: *mut c_void,
) -> sys::wick_status {
    unsafe {
        Turning::run_mut(context, |turner| {
            let turned = turner.entity(&mut *at.cast(), slice(bytes.cast(), length))?;
            Ok(turned.map_or(sys::WICK_OK, |bytes| write_to(write, sink, &bytes)))
        })
    }
}

//! The ABI's conventions: sized structs, statuses, counts and arrays.

use crate::{Error, Result, Status};
use std::borrow::Cow;
use std::ffi::{c_char, CString};

/// A struct of the ABI that opens with its size, and is zero but for the given fields.
macro_rules! sized {
    ($name:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let made = wick_sys::$name {
            size: size_of::<wick_sys::$name>() as u32,
            $($field $(: $value)?,)*
            ..Default::default()
        };
        made
    }};
}

/// Calls a table's function, with the engine before the arguments and an error after them.
///
/// This holds the `unsafe` of nearly every call. Its user sees to it that each pointer has the
/// length that the header asks for, and that each handle comes from `Object::handle`.
macro_rules! call {
    ($engine:expr, $table:ident.$name:ident($($argument:expr),* $(,)?)) => {{
        let engine: &$crate::Engine = $engine;
        let api = engine.api();
        match api.$table.$name {
            Some(function) => {
                let mut error = std::mem::MaybeUninit::uninit();
                let status = unsafe { function(api.engine, $($argument,)* error.as_mut_ptr()) };
                unsafe { engine.causes().check(status, error.as_ptr()) }
            }
            None => Err($crate::ffi::lacks(concat!(stringify!($table), ".", stringify!($name)))),
        }
    }};
}

/// As `call!`, for a function that fills in one more argument, which starts as `$start`.
macro_rules! ask {
    ($engine:expr, $table:ident.$name:ident($($argument:expr),* $(,)?) -> $start:expr) => {{
        let mut answer = $start;
        call!($engine, $table.$name($($argument,)* &mut answer)).map(|()| answer)
    }};
}

#[cold]
pub(crate) fn lacks(call: &str) -> Error {
    Error::new(Status::Unsupported, format!("the module lacks the call {call}"))
}

pub(crate) const fn stride<T>() -> u32 {
    size_of::<T>() as u32
}

#[inline]
pub(crate) fn count<T>(items: &[T]) -> Result<u32> {
    u32::try_from(items.len())
        .map_err(|_| Error::new(Status::Limit, format!("{} items are too many", items.len())))
}

pub(crate) const fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set {
        flag
    } else {
        0
    }
}

/// A budget for a cache, in which the ABI takes 0 for its default.
pub(crate) fn cache_bytes(bytes: Option<u64>) -> u64 {
    match bytes {
        Some(0) => wick_sys::WICK_NO_CACHE,
        other => other.unwrap_or(0),
    }
}

/// Turns the failure that stands for "there is none" into `None`.
pub(crate) fn unless<T>(status: Status, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.status() == status => Ok(None),
        other => other.map(Some),
    }
}

/// As `std::slice::from_raw_parts`, but an empty array may be null, as in C.
#[inline]
pub(crate) unsafe fn slice<'a, T>(first: *const T, length: impl Into<u64>) -> &'a [T] {
    match length.into() {
        0 => &[],
        length => unsafe { std::slice::from_raw_parts(first, length as usize) },
    }
}

pub(crate) unsafe fn text<'a>(first: *const c_char, length: u32) -> Cow<'a, str> {
    String::from_utf8_lossy(unsafe { slice(first.cast(), length) })
}

pub(crate) fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::new(Status::Invalid, format!("{text:?} holds a NUL")))
}

/// Repeats a call that gives a total and as many items as fit, until all fit.
///
/// # Safety
/// If the total fits the capacity, `fill` must have written that many.
pub(crate) unsafe fn collect<T>(
    mut fill: impl FnMut(*mut T, u32) -> Result<u32>,
) -> Result<Vec<T>> {
    let mut capacity = 64;
    loop {
        let mut items = Vec::with_capacity(capacity as usize);
        let total = fill(items.as_mut_ptr(), capacity)?;
        if total <= capacity {
            unsafe { items.set_len(total as usize) };
            return Ok(items);
        }
        capacity = total;
    }
}

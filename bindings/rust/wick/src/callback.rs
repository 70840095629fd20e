//! Keeps errors and panics in callbacks from crossing the module.

use crate::ffi::{slice, text};
use crate::{sys, Engine, Error, NameKind, Result, Status};
use std::any::Any;
use std::ffi::{c_char, c_void, CStr};
use std::io::Write;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// For a mutex that no panic can leave inconsistent.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Why one of an engine's callbacks last failed. The module passes on only that it did.
#[derive(Default)]
pub(crate) struct Causes(Mutex<Option<Error>>);

impl Causes {
    /// Runs the body of a callback.
    #[inline]
    pub fn guard(&self, body: impl FnOnce() -> Result<sys::wick_status>) -> sys::wick_status {
        match catch(body) {
            Ok(status) => status,
            Err(cause) => self.note(cause),
        }
    }

    #[cold]
    fn note(&self, cause: Error) -> sys::wick_status {
        *lock(&self.0) = Some(cause);
        sys::WICK_HOST_FAILED
    }

    /// # Safety
    /// `error` was given to the call that returned `status`.
    #[inline]
    pub unsafe fn check(
        &self,
        status: sys::wick_status,
        error: *const sys::wick_error,
    ) -> Result<()> {
        match status {
            sys::WICK_OK => Ok(()),
            _ => Err(unsafe { self.explain(status, error) }),
        }
    }

    #[cold]
    unsafe fn explain(&self, status: sys::wick_status, error: *const sys::wick_error) -> Error {
        // The bytes after the terminator are not initialised.
        let message = unsafe { CStr::from_ptr((&raw const (*error).message).cast()) };
        let (status, message) = (Status::from_raw(status), message.to_string_lossy());
        match (status == Status::HostFailed).then(|| lock(&self.0).take()).flatten() {
            Some(cause) => Error::new(status, format!("{message}: {cause}")),
            None => Error::new(status, message),
        }
    }
}

/// Turns a panic into an error.
#[inline]
pub(crate) fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(describe_panic(payload)))
}

#[cold]
fn describe_panic(payload: Box<dyn Any + Send>) -> Error {
    let literal = payload.downcast_ref::<&str>().copied();
    match literal.or(payload.downcast_ref::<String>().map(String::as_str)) {
        Some(message) => Error::host(format_args!("it panicked: {message}")),
        None => {
            std::mem::forget(payload); // dropping it could panic again
            Error::host("it panicked")
        }
    }
}

/// Gives `value` to the module through `answer`, or says that there is none.
#[inline]
pub(crate) unsafe fn answer<T>(value: Option<T>, answer: *mut T) -> sys::wick_status {
    value.map_or(sys::WICK_ABSENT, |value| {
        unsafe { answer.write(value) };
        sys::WICK_OK
    })
}

/// What the `context` of a callback points to.
pub(crate) struct Context<T> {
    pub host: T,
    pub causes: Arc<Causes>,
}

impl<T> Context<T> {
    pub fn new(engine: &Engine, host: T) -> Self {
        Self { host, causes: engine.causes().clone() }
    }

    pub fn as_ptr(&self) -> *mut c_void {
        (&raw const *self).cast_mut().cast()
    }

    pub fn as_mut_ptr(&mut self) -> *mut c_void {
        (&raw mut *self).cast()
    }

    /// # Safety
    /// `context` is from `as_ptr` of a context that outlives `'a`.
    #[inline]
    pub unsafe fn run<'a>(
        context: *mut c_void,
        body: impl FnOnce(&'a T) -> Result<sys::wick_status>,
    ) -> sys::wick_status
    where
        T: 'a,
    {
        let this = unsafe { &*context.cast::<Self>() };
        this.causes.guard(|| body(&this.host))
    }

    /// # Safety
    /// `context` is from `as_mut_ptr`, and its callbacks run one at a time on the caller's thread.
    #[inline]
    pub unsafe fn run_mut(
        context: *mut c_void,
        body: impl FnOnce(&mut T) -> Result<sys::wick_status>,
    ) -> sys::wick_status {
        let this = unsafe { &mut *context.cast::<Self>() };
        this.causes.guard(|| body(&mut this.host))
    }
}

/// Makes a call that takes a write function and its context, which lead to `out`.
pub(crate) fn writing<W: Write, T>(
    engine: &Engine,
    out: W,
    call: impl FnOnce(sys::wick_write_fn, *mut c_void) -> Result<T>,
) -> Result<T> {
    unsafe extern "C" fn write<W: Write>(
        context: *mut c_void,
        bytes: *const c_void,
        length: u64,
    ) -> sys::wick_status {
        unsafe {
            Context::<W>::run_mut(context, |out| {
                out.write_all(slice(bytes.cast(), length)).map_err(Error::host)?;
                Ok(sys::WICK_OK)
            })
        }
    }
    let mut context = Context::new(engine, out);
    let result = call(Some(write::<W>), context.as_mut_ptr())?;
    // A `BufWriter` that is only dropped hides its failure.
    context.host.flush().map_err(Error::host)?;
    Ok(result)
}

/// Gives bytes to a write function of the module's.
pub(crate) unsafe fn write_to(
    write: sys::wick_write_fn,
    context: *mut c_void,
    bytes: &[u8],
) -> sys::wick_status {
    write.map_or(sys::WICK_INVALID, |write| unsafe {
        write(context, bytes.as_ptr().cast(), bytes.len() as u64)
    })
}

/// A name that the registry lacks, and the number that stands in for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StandIn {
    /// What the name stands for.
    pub kind: NameKind,
    /// The name.
    pub name: String,
    /// The number, from `WICK_FIRST_STAND_IN` up.
    pub id: u32,
}

/// A `missing` callback, whose context is a `Vec<StandIn>`.
pub(crate) unsafe extern "C" fn note_missing(
    context: *mut c_void,
    kind: u32,
    name: *const c_char,
    length: u32,
    id: u32,
) {
    let (found, name) = unsafe { (&mut *context.cast::<Vec<StandIn>>(), text(name, length)) };
    found.extend(NameKind::from_raw(kind).map(|kind| StandIn { kind, name: name.into(), id }));
}

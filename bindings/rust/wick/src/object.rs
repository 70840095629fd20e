//! Who owns the module's objects, and when they end.
//!
//! A drop has no `&Engine`, and may come on any thread at any time: during a swap, from a callback,
//! or after the engine has gone. An object that cannot be destroyed just then waits in a queue,
//! together with all that the module may still reach through it.

use crate::callback::{lock, Context};
use crate::{sys, Engine, Error, Host, Result, Status};
use std::cell::UnsafeCell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

/// The engine and the copies of the tables, which each swap replaces. All zero once it is closed.
pub(crate) struct Api {
    pub engine: *mut sys::wick_engine,
    pub core: sys::wick_core_api,
    pub world: sys::wick_world_api,
    pub light: sys::wick_light_api,
    pub edit: sys::wick_edit_api,
    pub store: sys::wick_store_api,
    pub layers: sys::wick_layers_api,
    pub minecraft: sys::wick_minecraft_api,
}

pub(crate) type Destructor = unsafe extern "C" fn(
    *mut sys::wick_engine,
    sys::wick_handle,
    *mut sys::wick_error,
) -> sys::wick_status;

struct Dropped {
    handle: sys::wick_handle,
    destructor: fn(&Api) -> Option<Destructor>,
    _kept: Box<dyn Send>,
}

/// What an engine shares with its objects.
pub(crate) struct Runtime {
    /// Written only within `exclusively`. Read through `&Engine`, or under `changing`.
    pub api: UnsafeCell<Api>,
    pub host: Context<Host>,
    changing: RwLock<()>,
    dropped: Mutex<Vec<Dropped>>,
    has_dropped: AtomicBool,
}

// SAFETY: no call is tied to a thread, and `api` has the rule above.
unsafe impl Send for Runtime {}
unsafe impl Sync for Runtime {}

impl Runtime {
    pub fn new(host: Host) -> Arc<Self> {
        Arc::new(Self {
            // SAFETY: it holds only numbers, raw pointers and optional functions.
            api: unsafe { std::mem::zeroed() },
            host: Context { host, causes: Arc::default() },
            changing: RwLock::default(),
            dropped: Mutex::default(),
            has_dropped: AtomicBool::default(),
        })
    }

    /// Keeps drops out of the module, as the caller's `&mut Engine` does all other calls.
    pub fn exclusively<T>(&self, change: impl FnOnce() -> T) -> T {
        let changing = self.changing.write().unwrap_or_else(PoisonError::into_inner);
        let result = change();
        drop(changing);
        self.destroy_dropped();
        result
    }

    /// Tries again with the objects that could not be destroyed when they were dropped.
    #[inline]
    pub fn tidy(&self) {
        if self.has_dropped.load(Ordering::Relaxed) {
            self.destroy_dropped();
        }
    }

    fn enqueue(&self, more: impl IntoIterator<Item = Dropped>) {
        let mut dropped = lock(&self.dropped);
        dropped.extend(more);
        self.has_dropped.store(!dropped.is_empty(), Ordering::Relaxed);
    }

    fn destroy_dropped(&self) {
        // Waiting could deadlock, as this may be a callback of the swap, which comes here next.
        let unchanging = match self.changing.try_read() {
            Err(TryLockError::WouldBlock) => return,
            guard => guard,
        };
        let api = unsafe { &*self.api.get() };
        let all = std::mem::take(&mut *lock(&self.dropped));
        let (busy, ended): (Vec<_>, Vec<_>) = all.into_iter().partition(|object| {
            (object.destructor)(api).is_some_and(|destroy| {
                let status = unsafe { destroy(api.engine, object.handle, null_mut()) };
                status != sys::WICK_OK && status != sys::WICK_STALE_HANDLE
            })
        });
        self.enqueue(busy);
        drop(unchanging);
        drop(ended); // runs the host's code, and may drop more objects
    }
}

/// The one owner of a handle. `K` is kept until the module has destroyed the object.
pub(crate) struct Object<K: Send + 'static = ()> {
    runtime: Arc<Runtime>,
    handle: sys::wick_handle,
    destructor: fn(&Api) -> Option<Destructor>,
    serial: u64,
    kept: ManuallyDrop<K>,
}

impl<K: Send> Object<K> {
    pub fn new(
        engine: &Engine,
        handle: sys::wick_handle,
        destructor: fn(&Api) -> Option<Destructor>,
        kept: K,
    ) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        let runtime = engine.runtime.clone();
        Self { runtime, handle, destructor, serial, kept: ManuallyDrop::new(kept) }
    }

    /// Engines number their handles alike, so in another this one would name somebody else's object.
    #[inline]
    pub fn handle(&self, engine: &Engine) -> Result<sys::wick_handle> {
        if Arc::ptr_eq(&self.runtime, &engine.runtime) {
            Ok(self.handle)
        } else {
            Err(foreign("engine"))
        }
    }

    /// The handle as a number to compare, not to call with.
    pub fn id(&self) -> u64 {
        self.handle
    }

    pub fn kept_mut(&mut self) -> &mut K {
        &mut self.kept
    }

    pub fn owner(&self) -> Owner {
        Owner(self.serial)
    }
}

impl<K: Send> Deref for Object<K> {
    type Target = K;

    fn deref(&self) -> &K {
        &self.kept
    }
}

impl<K: Send> Drop for Object<K> {
    fn drop(&mut self) {
        let _kept = Box::new(unsafe { ManuallyDrop::take(&mut self.kept) });
        self.runtime.enqueue([Dropped { handle: self.handle, destructor: self.destructor, _kept }]);
        self.runtime.destroy_dropped();
    }
}

impl<K: Send> fmt::Debug for Object<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.handle)
    }
}

/// Tells an object from all others in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Owner(u64);

/// A handle that only its owner may use, as another's call could overlap its destruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    owner: Owner,
    handle: sys::wick_handle,
}

impl Owner {
    pub fn part(self, handle: sys::wick_handle) -> Part {
        Part { owner: self, handle }
    }

    #[inline]
    pub fn handle_of(self, part: Part) -> Result<sys::wick_handle> {
        if part.owner == self {
            Ok(part.handle)
        } else {
            Err(foreign("world or audience"))
        }
    }
}

#[cold]
pub(crate) fn foreign(owner: &str) -> Error {
    Error::new(Status::StaleHandle, format!("the object belongs to another {owner}"))
}

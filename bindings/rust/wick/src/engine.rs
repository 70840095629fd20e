//! Loading the module, and swapping it.

use crate::callback::{catch, lock, Causes, Context};
use crate::ffi::{c_string, cache_bytes};
use crate::object::{foreign, Api, Runtime};
use crate::{registry, sys, Error, Registry, Result, Status};
use std::ffi::{c_char, c_void, CStr, CString};
use std::mem::MaybeUninit;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

/// How grave a line of the log is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum LogLevel {
    Error,
    Warning,
    Info,
}

/// Takes the lines of the module's log, on any thread.
pub type Log = Box<dyn Fn(LogLevel, &str) + Send + Sync>;

/// How to make an engine.
#[derive(Default)]
pub struct EngineOptions {
    /// Needed by every feature that reads blocks.
    pub registry: Option<Arc<dyn Registry>>,
    /// The data version of the host's Minecraft, such as 4189 for 1.21.4. The module then describes
    /// vanilla states by their names.
    pub minecraft_data_version: Option<u32>,
    /// Background threads, or 0 to do all work within calls. Default: one fewer than the CPUs, from
    /// 1 to 8.
    pub workers: Option<u32>,
    /// The budget of the cache that all worlds share. Default: 256 MiB.
    pub kept_bytes: Option<u64>,
    /// Default: silence.
    pub log: Option<Log>,
}

/// The callbacks that last as long as the engine.
pub(crate) struct Host {
    pub registry: Option<Arc<dyn Registry>>,
    log: Option<Log>,
}

unsafe extern "C" fn log(context: *mut c_void, level: u32, message: *const c_char) {
    let (context, message) =
        unsafe { (&*context.cast::<Context<Host>>(), CStr::from_ptr(message)) };
    let level = match level {
        sys::WICK_LOG_ERROR => LogLevel::Error,
        sys::WICK_LOG_WARNING => LogLevel::Warning,
        _ => LogLevel::Info,
    };
    if let Some(log) = &context.host.log {
        let _ = catch(|| {
            log(level, &message.to_string_lossy());
            Ok(())
        });
    }
}

/// Where a module comes from. A path converts into this.
#[derive(Clone, Copy, Debug)]
pub enum Module<'a> {
    /// Its file, which may be overwritten once the call has returned.
    File(&'a Path),
    /// The contents of its file, as from `include_bytes!`.
    Bytes(&'a [u8]),
}

impl<'a, P: AsRef<Path> + ?Sized> From<&'a P> for Module<'a> {
    fn from(path: &'a P) -> Self {
        Self::File(path.as_ref())
    }
}

fn c_path(path: &Path) -> Result<CString> {
    let not_text = || Error::new(Status::Invalid, format!("{path:?} is not UTF-8"));
    c_string(path.to_str().ok_or_else(not_text)?)
}

/// Makes a call of the loader's.
fn load(
    runtime: &Runtime,
    call: impl FnOnce(*mut sys::wick_error) -> sys::wick_status,
) -> Result<()> {
    let mut error = MaybeUninit::uninit();
    unsafe { runtime.host.causes.check(call(error.as_mut_ptr()), error.as_ptr()) }
}

/// What an engine is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineInfo {
    /// Of the module, such as "1.1.0".
    pub version: String,
    /// The kernels in use: "avx2" or "baseline".
    pub cpu: String,
    /// As resolved from the options.
    pub workers: u32,
    /// Likewise.
    pub kept_bytes: u64,
}

/// A loaded module with its state. Any number of threads may use it at once.
///
/// Dropping it ends all its objects, and unloads the module.
pub struct Engine {
    pub(crate) runtime: Arc<Runtime>,
    loader: *mut sys::wick_linked_loader,
    preparing: Mutex<()>,
}

// SAFETY: the only call on the loader that takes `&self` holds `preparing`.
unsafe impl Send for Engine {}
unsafe impl Sync for Engine {}

impl Engine {
    /// Loads a private copy of the module, and makes an engine.
    ///
    /// # Safety
    /// If `module` is a library, it must be a build of Wick: loading one runs its code.
    pub unsafe fn open<'a>(module: impl Into<Module<'a>>, options: EngineOptions) -> Result<Self> {
        let runtime = Runtime::new(Host { registry: options.registry, log: options.log });
        let Context { host, .. } = &runtime.host;
        let registry = registry::table(&runtime.host);
        let services = sized!(wick_services {
            context: runtime.host.as_ptr(),
            log: host.log.is_some().then_some(log as _),
        });
        let options = sized!(wick_engine_options {
            workers: match options.workers {
                Some(0) => sys::WICK_NO_WORKERS,
                other => other.unwrap_or(0).min(sys::WICK_NO_WORKERS - 1),
            },
            kept_bytes: cache_bytes(options.kept_bytes),
            registry: if host.registry.is_some() { &registry } else { null() },
            services: &services,
            minecraft_data_version: options.minecraft_data_version.unwrap_or(0),
        });
        let mut loader = null_mut();
        match module.into() {
            Module::File(path) => {
                let path = c_path(path)?;
                load(&runtime, |error| unsafe {
                    sys::wick_linked_open(path.as_ptr(), &options, &mut loader, error)
                })
            }
            Module::Bytes(bytes) => load(&runtime, |error| unsafe {
                let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
                sys::wick_linked_open_bytes(first, length, &options, &mut loader, error)
            }),
        }?;
        let api = runtime.api.get();
        let engine = Self { runtime, loader, preparing: Mutex::default() };
        unsafe {
            engine.bind(sys::WICK_WORLD_API, &raw mut (*api).world);
            engine.bind(sys::WICK_LIGHT_API, &raw mut (*api).light);
            engine.bind(sys::WICK_EDIT_API, &raw mut (*api).edit);
            engine.bind(sys::WICK_STORE_API, &raw mut (*api).store);
            engine.bind(sys::WICK_LAYERS_API, &raw mut (*api).layers);
            engine.bind(sys::WICK_MINECRAFT_API, &raw mut (*api).minecraft);
            engine.refresh();
        }
        Ok(engine)
    }

    /// A table that the module lacks stays empty, and its calls then say so.
    unsafe fn bind<T>(&self, name: &[u8], table: *mut T) {
        let (name, size) = (name.as_ptr().cast(), size_of::<T>() as u32);
        unsafe { sys::wick_linked_bind(self.loader, name, table.cast(), size, null_mut()) };
    }

    /// The loader refreshes the bound tables itself.
    unsafe fn refresh(&self) {
        let api = self.runtime.api.get();
        unsafe {
            (*api).engine = sys::wick_linked_engine(self.loader);
            (*api).core = *sys::wick_linked_core(self.loader);
        }
    }

    #[inline]
    pub(crate) fn api(&self) -> &Api {
        unsafe { &*self.runtime.api.get() }
    }

    #[inline]
    pub(crate) fn causes(&self) -> &Arc<Causes> {
        &self.runtime.host.causes
    }

    /// The module's version, and how the options were resolved.
    pub fn info(&self) -> Result<EngineInfo> {
        let info = ask!(self, core.engine_info() -> sized!(wick_engine_info {}))?;
        let text = |field: &[c_char]| unsafe { CStr::from_ptr(field.as_ptr()) }.to_string_lossy();
        Ok(EngineInfo {
            version: text(&info.version).into(),
            cpu: text(&info.cpu).into(),
            workers: info.workers,
            kept_bytes: info.kept_bytes,
        })
    }

    /// Says that states may now have other descriptions, so that every loaded chunk is lit again.
    pub fn registry_changed(&mut self) -> Result<()> {
        self.runtime.exclusively(|| call!(self, core.registry_changed()))
    }

    /// The first step of a swap, which may run beside other calls: loads the new module.
    ///
    /// # Safety
    /// As for [`open`](Self::open).
    pub unsafe fn prepare_swap<'a>(&self, module: impl Into<Module<'a>>) -> Result<Standby> {
        let module = module.into();
        let _alone = lock(&self.preparing);
        let mut raw = null_mut();
        match module {
            Module::File(path) => {
                let path = c_path(path)?;
                load(&self.runtime, |error| unsafe {
                    sys::wick_linked_swap_prepare(self.loader, path.as_ptr(), &mut raw, error)
                })
            }
            Module::Bytes(bytes) => load(&self.runtime, |error| unsafe {
                let (first, length) = (bytes.as_ptr().cast(), bytes.len() as u64);
                sys::wick_linked_swap_prepare_bytes(self.loader, first, length, &mut raw, error)
            }),
        }?;
        Ok(Standby { runtime: self.runtime.clone(), raw })
    }

    /// The second step, and the only one that stops the server. All objects carry over, and
    /// `standby` then holds the old module. After a failure the old engine goes on untouched.
    pub fn commit_swap(&mut self, standby: &mut Standby) -> Result<()> {
        if !Arc::ptr_eq(&self.runtime, &standby.runtime) {
            return Err(foreign("engine"));
        }
        self.runtime.exclusively(|| unsafe {
            load(&self.runtime, |error| {
                sys::wick_linked_swap_commit(self.loader, standby.raw, error)
            })?;
            self.refresh();
            Ok(())
        })
    }

    /// A whole swap in one call, and so in one longer pause.
    ///
    /// # Safety
    /// As for [`open`](Self::open).
    pub unsafe fn swap<'a>(&mut self, module: impl Into<Module<'a>>) -> Result<()> {
        let mut standby = unsafe { self.prepare_swap(module) }?;
        self.commit_swap(&mut standby)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.runtime.exclusively(|| unsafe {
            if sys::wick_linked_close(self.loader) == sys::WICK_OK {
                self.runtime.api.get().write_bytes(0, 1);
            } else {
                // Its own callback has dropped it, so the module lives on, and may call again.
                std::mem::forget(self.runtime.clone());
            }
        });
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// A module that is loaded but not in use: the new one before a swap's commit, and the old one
/// after it. Dropping it unloads that, which takes time, and which any thread may do.
pub struct Standby {
    runtime: Arc<Runtime>,
    raw: *mut sys::wick_linked_standby,
}

// SAFETY: it is tied to no thread, and `&Standby` allows nothing.
unsafe impl Send for Standby {}
unsafe impl Sync for Standby {}

impl Drop for Standby {
    fn drop(&mut self) {
        if unsafe { sys::wick_linked_swap_retire(self.raw) } != sys::WICK_OK {
            std::mem::forget(self.runtime.clone()); // as for an engine
        }
    }
}

impl std::fmt::Debug for Standby {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Standby").finish_non_exhaustive()
    }
}

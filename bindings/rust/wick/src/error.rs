//! Failures.

use crate::sys;
use std::fmt;

/// The result of a call or a callback.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// An argument is malformed or out of range.
    Invalid,
    /// The allocator refused.
    NoMemory,
    /// There is no such chunk, state or name.
    Absent,
    /// A view is too short, or indexes past its palette.
    BadView,
    /// A callback failed, panicked, or gave an impossible answer.
    HostFailed,
    /// The module lacks a call, option or format.
    Unsupported,
    /// A stated limit would be passed.
    Limit,
    /// The object has ended, or has another owner.
    StaleHandle,
    /// Another call is in the way, or a callback made this one.
    Busy,
    /// The answer is not known yet.
    NotReady,
    /// Saved bytes are cut short or fail their checksum.
    Damaged,
    /// The operating system refused a file or a library.
    System,
    /// A status of a newer module.
    Other(i32),
}

impl Status {
    pub(crate) fn from_raw(status: sys::wick_status) -> Self {
        match status {
            sys::WICK_INVALID => Self::Invalid,
            sys::WICK_NO_MEMORY => Self::NoMemory,
            sys::WICK_ABSENT => Self::Absent,
            sys::WICK_BAD_VIEW => Self::BadView,
            sys::WICK_HOST_FAILED => Self::HostFailed,
            sys::WICK_UNSUPPORTED => Self::Unsupported,
            sys::WICK_LIMIT => Self::Limit,
            sys::WICK_STALE_HANDLE => Self::StaleHandle,
            sys::WICK_BUSY => Self::Busy,
            sys::WICK_NOT_READY => Self::NotReady,
            sys::WICK_DAMAGED => Self::Damaged,
            sys::WICK_SYSTEM => Self::System,
            other => Self::Other(other),
        }
    }
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    status: Status,
    message: Box<str>,
}

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<Box<str>>) -> Self {
        Self { status, message: message.into() }
    }

    /// A failure for a callback to return. Its cause ends the message of the call that fails.
    pub fn host(cause: impl fmt::Display) -> Self {
        Self::new(Status::HostFailed, cause.to_string())
    }

    /// Its kind.
    pub fn status(&self) -> Status {
        self.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The failure of a call that would have consumed something, with that thing.
#[derive(Debug)]
pub struct Refused<T> {
    /// Why.
    pub error: Error,
    /// What the call was given, unchanged.
    pub value: T,
}

impl<T> From<Refused<T>> for Error {
    fn from(refused: Refused<T>) -> Self {
        refused.error
    }
}

impl<T> fmt::Display for Refused<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<T: fmt::Debug> std::error::Error for Refused<T> {}

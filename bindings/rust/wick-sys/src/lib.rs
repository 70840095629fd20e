//! Wick's C ABI, generated from its headers, with the loader of `linked_loader.h` linked in.
//!
//! The headers are the documentation, and come with this crate in `c/wick`. Their inline functions
//! and function-like macros are left out. The crate `wick` is the safe interface.

#![no_std]
#![allow(non_camel_case_types, clippy::type_complexity)]

include!("generated.rs");

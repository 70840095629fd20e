/// Wick's C ABI, generated from its headers: a class for each struct and table, and [Abi] for the
/// macros. It is as unsafe as C, and the headers' rules for threads and lifetimes apply.
package dev.wick.raw;

//! Misusing a loan, or breaking a rule for threads, does not compile.

use std::collections::BTreeSet;
use std::process::Command;

#[cfg(misuse)]
mod cases;

/// The compiler must give the error that each marked line of `cases.rs` names, and no other.
#[test]
fn each_misuse_gets_its_error() {
    let marked = include_str!("cases.rs").lines().zip(1..);
    let expected: BTreeSet<_> =
        marked.filter_map(|(text, line)| Some((line, text.split_once("//~ ")?.1))).collect();

    let check =
        "rustc --offline --profile check --test misuse --message-format short -- --cfg misuse";
    let output = Command::new(env!("CARGO")).args(check.split(' ')).output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    let found = printed.lines().filter_map(|message| {
        let (place, rest) = message.split_once("cases.rs:")?.1.split_once(": error")?;
        let code = rest.strip_prefix('[').map_or("lifetime", |rest| &rest[..5]);
        Some((place.split(':').next()?.parse().ok()?, code))
    });
    assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{printed}");
}

#[test]
fn these_may_be_sent_and_shared() {
    use wick::*;
    fn check<T: Send + Sync>() {}
    check::<(Engine, Standby, World, SharedWorld, Buffer, Edit, Store, Audience, Error)>();
    check::<(Events, Event, LightPacket, View, Deliveries, Delivery)>();
}

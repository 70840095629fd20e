//! Compiles the loader. The module itself is not linked: the loader opens it at run time.

fn main() {
    println!("cargo::rerun-if-changed=c");
    cc::Build::new().include("c").file("c/linked_loader.c").compile("wick-loader");
}

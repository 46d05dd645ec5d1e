//! The manual's table of keys keeps up with the code.

use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scene-reference.md");

#[test]
fn the_page_is_the_one_that_the_code_prints() {
    let printed = wildwind_io::reference();
    if env::var_os("WILDWIND_BLESS").is_some() {
        fs::write(PAGE, &printed).unwrap();
    }
    assert!(
        fs::read_to_string(PAGE).unwrap().lines().eq(printed.lines()),
        "docs/scene-reference.md is stale: `WILDWIND_BLESS=1 ./wildwind.sh test` rewrites it"
    );
}

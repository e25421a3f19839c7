//! Any text reads as a root signature or is refused, and no range runs backwards.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let ranges = stagelight_syntax::root_signature::parse(text).unwrap_or_default();
    assert!(ranges.iter().all(|it| it.first <= it.last));
});

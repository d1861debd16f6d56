#![no_main]

mod words;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sudolog::fuzz::paths(bytes));

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sudolog::fuzz::maps(bytes));

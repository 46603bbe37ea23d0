#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| gnumber_fuzz::contest_files(input));

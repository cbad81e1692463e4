//! A sentence that is read is written so that it reads the same.
#![no_main]

use surefoot::language::{Expectation, parse_action, parse_expectation};

libfuzzer_sys::fuzz_target!(|sentence: &str| {
    if let Ok(action) = parse_action(sentence) {
        assert_eq!(parse_action(&action.to_string()), Ok(action));
    }
    match parse_expectation(sentence) {
        Ok(Expectation::Visual(_)) | Err(_) => {}
        Ok(plain) => assert_eq!(parse_expectation(&plain.to_string()), Ok(plain)),
    }
});

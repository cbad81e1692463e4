//! No reply causes a panic.
#![no_main]

use surefoot::llm::reply;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (reply::turn(text), reply::verdict(text), reply::state(text), reply::pick(text), reply::answer(text, None));
});

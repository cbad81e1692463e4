//! A flow that loads is written so that it loads the same.
#![no_main]

use surefoot::flow::{FlowInputs, from_lines, load, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let setting = FlowInputs { has_model: true, given: vec!["PASSWORD".into()], ..Default::default() };
    let rewritten = |bytes: &[u8]| load("a.yaml", &|_| Ok(bytes.to_vec()), &setting).map(|flow| write(&flow));
    if let Ok(text) = rewritten(bytes) {
        assert_eq!(rewritten(text.as_bytes()), Ok(text));
    }
    from_lines(&String::from_utf8_lossy(bytes), &setting);
});

//! Whatever is imported loads with no model.
#![no_main]

use surefoot::flow::{FlowInputs, import, load};
use surefoot::language::placeholders;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for flow in import("a.json", bytes).unwrap_or_default().iter().filter(|flow| flow.steps > 0) {
        let setting = FlowInputs { has_model: false, given: placeholders(&flow.text), ..Default::default() };
        let loaded = load("a.yaml", &|_| Ok(flow.text.clone().into()), &setting);
        assert_eq!(loaded.map(|loaded| loaded.steps().len()), Ok(flow.steps), "{}", flow.text);
    }
});

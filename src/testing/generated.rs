//! Keeps `extension/generated/types.ts` in step with the Rust types. `UPDATE_GENERATED=1 cargo test` rewrites it.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{page, panel, ports, remote};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/extension/generated/types.ts");

/// The types that cross into TypeScript. Those that they contain follow by themselves.
fn visit_roots(types: &mut Declarations) {
    types.visit::<page::ConsoleMessage>();
    types.visit::<page::HitTest>();
    types.visit::<page::InputCommand>();
    types.visit::<page::Delivery>();
    types.visit::<page::HeldWrite>();
    types.visit::<page::WriteRules>();
    types.visit::<page::PageText>();
    types.visit::<page::PageStatus>();
    types.visit::<page::ElementQuery>();
    types.visit::<page::Screenshot>();
    types.visit::<page::QueryResult>();
    types.visit::<page::TabInfo>();
    types.visit::<page::OwnRequest>();
    types.visit::<page::OwnAnswer>();
    types.visit::<page::PictureRequest>();
    types.visit::<page::PictureComparison>();

    types.visit::<panel::Badge>();
    types.visit::<panel::PanelCommand>();
    types.visit::<panel::PanelUpdate>();
    types.visit::<panel::RecordedEvent>();
    types.visit::<panel::EventOrigin>();
    types.visit::<crate::panel::AgentEvent>();
    types.visit::<crate::agent::Proposal>();
    types.visit::<crate::log::Record>();
    types.visit::<crate::api::LibraryCall>();
    types.visit::<crate::api::Progress>();
    types.visit::<crate::api::WorkflowResult>();
    types.visit::<page::Observation>();

    types.visit::<ports::TabError>();
    types.visit::<ports::TabSettings>();

    types.visit::<remote::Command>();
    types.visit::<remote::Message>();
}

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        match self.by_name.insert(T::ident(&self.config), text.clone()) {
            Some(earlier) => assert_eq!(earlier, text, "two shared types have one name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_generated_typescript_is_fresh() {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    visit_roots(&mut types);
    let declarations: Vec<String> = types.by_name.into_values().collect();
    let text = format!(
        "// Generated from the Rust types by src/testing/generated.rs. Do not edit.\n\n{}",
        declarations.join("\n")
    );
    assert_fresh(PATH, &text);
}

/// Page code looks for signs of loading itself, so it gets that one list.
#[test]
fn the_generated_words_are_fresh() {
    let mut working: Vec<_> = crate::rules::lexicon::entries(crate::rules::lexicon::List::Working).collect();
    working.dedup();
    let list = serde_json::to_string_pretty(&working).unwrap();
    let text = format!(
        "// Generated from the lexicons by src/testing/generated.rs. Do not edit.\n\nexport const WORKING = {list};\n"
    );
    assert_fresh(&PATH.replace("types.ts", "words.ts"), &text);
}

fn assert_fresh(path: &str, text: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "stale: run UPDATE_GENERATED=1 cargo test --lib generated");
}

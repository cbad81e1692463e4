//! Tests running a flow for each row of a CSV file.

use base64::Engine;

use super::*;

const FLOW: &str = "- expect: text \"{{word}}\"\n  timeout: 1\n- click \"Save\"\n";

fn with_rows(csv: &str) -> Popup {
    let popup = Popup::on(|page| {
        shop(page);
        page.show("one two three");
        page.on("Save", |page, _| page.post(100, 200));
    });
    popup.import("add.yaml", FLOW);
    let base64 = base64::prelude::BASE64_STANDARD.encode(csv);
    popup.send(json!({ "kind": "attach_rows", "file": { "name": "rows.csv", "base64": base64 } }));
    popup
}

fn words_run(popup: &Popup) -> Vec<String> {
    popup.worker.started.borrow().iter().map(|(_, options, _)| options.vars["word"].clone()).collect()
}

#[test]
fn going_on_repeats_only_the_row_that_stored_nothing_even_in_a_new_worker() {
    let popup = with_rows("Word\none\nnine\nthree\n");
    assert_eq!(popup.view("editor")["needs"], json!([]));
    popup.run_part("all", 1, json!({}));
    assert_eq!(words_run(&popup), ["one", "nine", "three"]);
    let popup = popup.restarted();
    popup.send(json!({ "kind": "show", "screen": "flows" }));
    assert_eq!(popup.view("editor")["data"]["about"]["text"], "3 rows, 2 passed, 1 failed");
    popup.run_part("all", 1, json!({}));
    assert_eq!(words_run(&popup), ["nine"]);
    popup.press("download_row_results");
    let results =
        popup.worker.sent.borrow().iter().rfind(|update| update["kind"] == "download").unwrap()["text"].to_string();
    assert!(results.contains(r#"2,one,passed,\n3,nine,\"failed, and not entered\""#), "{results}");
}

#[test]
fn a_missing_column_is_named_and_nothing_runs() {
    let popup = with_rows("Wrod\none\n");
    assert!(popup.view("editor")["data"]["about"]["text"].as_str().unwrap().contains("no column for {{word}}"));
    popup.run_part("all", 1, json!({}));
    assert!(words_run(&popup).is_empty());
}

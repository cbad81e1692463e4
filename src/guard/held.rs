//! Decides whether a held write may be sent. It judges the request itself, whatever the button was called.

use url::Url;

use super::Risk;
use crate::Millis;
use crate::page::words::contains_loosely;
use crate::page::{HeldKind, HeldWrite, Request, WriteRules, without_query};
use crate::rules::network::{DELETING, OPERATION_FIELDS, PAYING, PREPARING, VERB_FIELDS};
use crate::rules::request::{Kind, fields, kind_of, may_repeat, path_parts, split_words};
use crate::rules::response::is_heartbeat;

#[derive(Clone, Debug, Default)]
pub struct HoldPolicy {
    pub read_only: bool,
    pub allow_write: Vec<String>,
    /// `prove` is running the flow.
    pub is_trial: bool,
    /// The writes whose result is unknown.
    pub unknown: Vec<Request>,
    /// The actions that may yet write, oldest first.
    pub actions: Vec<HeldAction>,
}

#[derive(Clone, Debug, Default)]
pub struct HeldAction {
    pub began: Millis,
    /// The name of what was acted on, and what the run had typed.
    pub target: String,
    pub typed: Vec<String>,
    /// Block repeats of writes with an unknown result. This is set when a model or an outside agent chose the action.
    pub guards_repeats: bool,
    /// Its deletes and payments need approval.
    pub guards_risks: bool,
    /// The user has approved this action, and is not asked about it again.
    pub approved: bool,
    /// None of its writes is sent.
    pub is_faulted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    Go,
    /// It is not sent, and no step fails because of that.
    Drop,
    ReadOnly,
    Repeat,
    Risky(Risk),
}

impl HoldPolicy {
    /// The action that caused a write. Writes that a new document sends as it loads belong to the latest action.
    pub fn action_of(&self, write: &HeldWrite) -> Option<&HeldAction> {
        match write.baseline_at {
            // An action that is no longer listed can still write through a worker or socket. Use the oldest one's
            // guards.
            Some(baseline_at) => {
                self.actions.iter().rfind(|action| action.began <= baseline_at).or(self.actions.first())
            }
            None => self.actions.last().filter(|_| write.on_load || write.blocked),
        }
    }

    /// Adds the latest action, and drops those from before `oldest`. Answering a dialog keeps its action's approval.
    pub fn open(&mut self, action: HeldAction, oldest: Millis) {
        let same_action = self.actions.pop_if(|last| last.began == action.began);
        self.actions.retain(|open| open.began >= oldest);

        self.actions.push(HeldAction {
            approved: action.approved || same_action.as_ref().is_some_and(|same_action| same_action.approved),
            is_faulted: action.is_faulted || same_action.is_some_and(|same_action| same_action.is_faulted),
            ..action
        });
    }

    pub fn approve(&mut self, write: &HeldWrite) {
        let began = self.action_of(write).map(|action| action.began);
        self.actions.iter_mut().filter(|action| Some(action.began) == began).for_each(|action| action.approved = true);
    }

    /// Stops blocking this write as a repeat, because the user has allowed it to be sent again.
    pub fn forget(&mut self, write: &HeldWrite) {
        self.unknown.retain(|unknown| !may_repeat(unknown, &write.request()));
        self.approve(write);
    }

    pub fn is_write(&self, write: &HeldWrite) -> bool {
        write.kind != HeldKind::Beacon && self.kind_of(write) == Kind::Write
    }

    fn kind_of(&self, write: &HeldWrite) -> Kind {
        let (target, typed) = self.action_of(write).map_or(("", &[][..]), |action| (&action.target, &action.typed));
        match write.kind {
            HeldKind::Socket if is_heartbeat(&write.sent) => Kind::Telemetry,
            HeldKind::Socket => Kind::Write,
            _ => kind_of(&write.request(), target, typed),
        }
    }

    pub fn judge(&self, write: &HeldWrite) -> Hold {
        let (request, action, kind) = (write.request(), self.action_of(write), self.kind_of(write));
        if matches!(kind, Kind::Read | Kind::Telemetry) {
            return Hold::Go;
        }
        if self.read_only && !self.allow_write.iter().any(|part| contains_loosely(&write.url, part)) {
            return if kind == Kind::Write && action.is_some() && !write.on_load { Hold::ReadOnly } else { Hold::Drop };
        }
        let Some(action) = action else { return Hold::Go };
        // The page's own retry is allowed. It comes from the same action as the first attempt.
        let is_of_earlier_action = |unknown: &Request| unknown.baseline_at.unwrap_or(unknown.started) < action.began;
        if action.guards_repeats
            && self.unknown.iter().any(|unknown| {
                is_of_earlier_action(unknown)
                    && (may_repeat(unknown, &request) || write.blocked && unknown.label() == request.label())
            })
        {
            return Hold::Repeat;
        }
        risk_of(&request).filter(|_| action.guards_risks && !action.approved).map_or(Hold::Go, Hold::Risky)
    }

    pub fn rules(&self) -> WriteRules {
        let risks = self.actions.iter().any(|action| action.guards_risks);
        let repeats = self.actions.iter().any(|action| action.guards_repeats);
        let unknown = self.unknown.iter().filter(|write| repeats && write.url.starts_with("http"));
        // The browser's URL filters give these characters a special meaning.
        let mut parts: Vec<String> =
            unknown.filter_map(|write| write.url.split(['?', '*', '^', '|']).next().map(String::from)).collect();
        parts.extend(
            ["/delete", "/destroy", "/pay", "/charge", "/purchase"].into_iter().filter(|_| risks).map(String::from),
        );
        parts.dedup();
        let hold = self.is_trial || self.read_only || risks || repeats && !self.unknown.is_empty();
        WriteRules {
            hold,
            keep_answers: self.is_trial,
            block_all: self.read_only,
            block_deletes: risks,
            blocked_parts: parts,
        }
    }
}

/// The write's name in messages.
pub fn describe(write: &HeldWrite) -> String {
    match write.kind {
        HeldKind::Socket => format!("a socket message to {}", without_query(&write.url)),
        _ => write.request().label(),
    }
}

/// Whether it deletes or pays, by its method, its address or its content.
fn risk_of(request: &Request) -> Option<Risk> {
    let fields = fields(request);
    let path = Url::parse(&request.url).map(|url| path_parts(&url)).unwrap_or_default();
    // The last named segment says what is written: `/orders/7/notes` writes a note, not an order.
    let is_named = |part: &&String| part.contains(char::is_alphabetic) && !part.contains(char::is_numeric);
    let mut last =
        path.iter().rev().filter(is_named).map(|part| part.trim_end_matches(".php").trim_end_matches(".json"));
    let (end, before) = (last.next().unwrap_or_default(), last.next().unwrap_or_default());
    let is_completing =
        ["confirm", "complete", "submit", "place", "create", "new", "capture", "execute", "process"].contains(&end);
    let is_of_record = path.last().is_some_and(|part| !is_named(&part)) || request.method != "POST";

    let is_verb = |name: &str| OPERATION_FIELDS.contains(&name) || VERB_FIELDS.contains(&name);
    let mut names: Vec<String> =
        fields.iter().filter(|(name, _)| is_verb(name)).map(|(_, value)| value.clone()).collect();
    names.extend(
        fields
            .iter()
            .map(|(name, _)| name.clone())
            .filter(|name| DELETING.contains(&name.as_str()) && is_set(&fields, name)),
    );
    names.extend(mutations(&request.sent).chain(event_name(&request.sent)));
    names.push(if is_completing { format!("{before} {end}") } else { end.to_owned() });
    let words: Vec<Vec<String>> = names.iter().filter(|name| name.len() <= 60).map(|name| split_words(name)).collect();
    let has = |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let means = |list: &[&str], risk, unless: &[&str]| {
        words
            .iter()
            .any(|words| (has(words, list) || Risk::of_name(&words.join(" ")) == Some(risk)) && !has(words, unless))
    };
    let signs_out = ["session", "sessions", "logout", "sign_out", "signout"].contains(&end);
    if request.method == "DELETE" && !signs_out || means(DELETING, Risk::Deletes, &["filter", "filters"]) {
        return Some(Risk::Deletes);
    }
    // `PUT /orders/7` and `updateOrder` only change an existing order.
    let only_changes =
        is_of_record && end.ends_with('s') || words.iter().any(|words| has(words, &["update", "edit", "save", "set"]));
    (means(PAYING, Risk::Pays, PREPARING) && !only_changes || has_payment_details(request, &fields))
        .then_some(Risk::Pays)
}

/// A form may send an unchecked "Delete" box as empty or false.
fn is_set(fields: &[(String, String)], name: &str) -> bool {
    fields.iter().any(|field| field.0 == name && !["", "0", "false", "null", "off", "[]"].contains(&field.1.as_str()))
}

/// The first field of each GraphQL mutation.
fn mutations(sent: &str) -> impl Iterator<Item = String> {
    sent.split("mutation").skip(1).filter_map(|rest| {
        let body = rest.split_once('{')?.1.replace("\\n", " ");
        Some(body.split(['(', '{', '}']).next()?.trim().to_owned())
    })
}

/// The event name of a Socket.IO message, or the first word of a plain one.
fn event_name(sent: &str) -> Option<String> {
    let rest = sent.trim_start_matches(|c: char| c.is_ascii_digit());
    let name = rest.strip_prefix("[\"").unwrap_or(rest);
    name.split(['"', ' ']).next().filter(|name| !name.contains(['{', '=', '['])).map(String::from)
}

/// Whether it sends card details, or an amount together with a payment method.
fn has_payment_details(request: &Request, fields: &[(String, String)]) -> bool {
    let sent = request.sent.to_lowercase().replace(['_', '-'], "");
    let names = |list: &[&str]| {
        list.iter().any(|name| fields.iter().any(|field| field.0 == *name) || sent.contains(&format!("\"{name}\":")))
    };
    let has_card = names(&["cardnumber", "ccnumber", "cvc", "cvv", "stripetoken", "paymentmethodnonce"]);
    has_card
        || names(&["amount", "amountcents", "total", "price"])
            && names(&["card", "cardid", "paymentmethod", "paymentmethodid", "paymenttoken", "iban", "source"])
}

#[cfg(test)]
mod tests {
    use super::Hold::*;
    use super::*;

    const BASELINE_AT: Millis = 1000;

    /// `line` is a method, a path and perhaps a body.
    fn write(line: &str) -> HeldWrite {
        let mut parts = line.splitn(3, ' ').map(String::from);
        let (method, path, sent) = (parts.next().unwrap(), parts.next().unwrap(), parts.next().unwrap_or_default());
        let kind = if method == "SOCKET" { HeldKind::Socket } else { HeldKind::Request };
        HeldWrite {
            kind,
            method,
            url: format!("http://shop.test{path}"),
            sent,
            baseline_at: Some(BASELINE_AT),
            ..HeldWrite::default()
        }
    }

    fn guarded() -> HoldPolicy {
        let action =
            HeldAction { began: BASELINE_AT, guards_repeats: true, guards_risks: true, ..HeldAction::default() };
        HoldPolicy { actions: vec![action], ..HoldPolicy::default() }
    }

    #[track_caller]
    fn assert_all(policy: &HoldPolicy, wanted: Hold, lines: &[&str]) {
        let wrong: Vec<_> = lines.iter().filter(|line| policy.judge(&write(line)) != wanted).collect();
        assert!(wrong.is_empty(), "not {wanted:?}: {wrong:#?}");
    }

    #[test]
    fn deletes_by_method_address_or_content() {
        assert_all(
            &guarded(),
            Risky(Risk::Deletes),
            &[
                "DELETE /api/notes/7",
                "POST /notes/7/delete",
                "POST /delete_note.php id=7",
                "POST /notes/7 _method=delete",
                "POST /api?action=remove&id=7",
                "POST /notes id=7&delete=1",
                r#"POST /graphql {"query":"mutation Go($id: ID) {\n deleteNote(id: $id) }"}"#,
                r#"SOCKET /line 42["note:delete",7]"#,
            ],
        );
    }

    #[test]
    fn payments_by_address_or_content() {
        assert_all(
            &guarded(),
            Risky(Risk::Pays),
            &[
                "POST /api/orders",
                "POST /invoices/7/pay",
                "POST /checkout/confirm",
                r#"POST /rpc {"method":"placeOrder"}"#,
                r#"POST /next {"card":{"cvc":"123"}}"#,
                r#"POST /next {"amount":4900,"payment_method":"pm_1"}"#,
            ],
        );
    }

    #[test]
    fn browsing_signing_in_and_saving_a_draft_go() {
        assert_all(
            &guarded(),
            Go,
            &[
                "POST /user/login user=qa&password=x",
                "DELETE /session",
                "POST /orders/search q=boots",
                "POST /orders/7/notes text=Delete+me",
                "PUT /orders/7",
                "POST /checkout/address",
                "POST /cart/items id=7&price=10",
                "POST /drafts text=pay+the+rent&delete=",
                r#"POST /graphql {"query":"query { orders }"}"#,
            ],
        );
    }

    #[test]
    fn an_action_that_was_approved_or_is_the_users_own_is_not_asked_about() {
        for change in
            [|action: &mut HeldAction| action.approved = true, |action: &mut HeldAction| action.guards_risks = false]
        {
            let mut policy = guarded();
            change(&mut policy.actions[0]);
            assert_all(&policy, Go, &["DELETE /notes/7"]);
        }
    }

    #[test]
    fn a_write_whose_result_is_unknown_is_held_unless_the_page_itself_retries_it() {
        let first = |baseline_at| Request {
            baseline_at: Some(baseline_at),
            ..write(r#"POST /notes {"id":7,"copies":1,"nonce":"a"}"#).request()
        };
        let again = r#"POST /notes {"nonce":"b","id":7,"copies":2}"#;
        let policy = HoldPolicy { unknown: vec![first(BASELINE_AT - 500)], ..guarded() };
        assert_all(&policy, Repeat, &[again]);
        assert_all(&policy, Go, &[r#"POST /notes {"id":8,"copies":1}"#, r#"POST /tags {"id":7}"#]);
        assert_all(&HoldPolicy { unknown: vec![first(BASELINE_AT)], ..guarded() }, Go, &[again]);
    }

    #[test]
    fn a_read_only_run_lets_only_reads_and_named_addresses_through() {
        let policy = HoldPolicy { read_only: true, allow_write: vec!["/login".into()], ..guarded() };
        assert_all(&policy, ReadOnly, &["POST /notes", "PUT /notes/7", "SOCKET /line save"]);
        assert_all(&policy, Go, &["POST /login", "POST /search", "SOCKET /line ping"]);
        assert_eq!(policy.judge(&HeldWrite { baseline_at: None, ..write("POST /presence") }), Drop);
    }

    #[test]
    fn a_run_that_guards_nothing_holds_nothing() {
        let mut policy = guarded();
        policy.actions[0].guards_risks = false;
        assert_eq!(policy.rules(), WriteRules::default());
    }
}

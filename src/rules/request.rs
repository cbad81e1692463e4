//! Classifies requests as writes, reads or telemetry. When in doubt, a request is a write.

use serde_json::Value;
use url::Url;

use super::key;
use super::lexicon::{List, Words};
use super::network::*;
use super::wording::shares_word;
use crate::page::words::contains_loosely;
use crate::page::{Purpose, Request, is_in_domain};

/// Shorter typed text could be in any body by chance.
const MIN_TYPED_LENGTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Write,
    /// It uses a safe method, or is a query sent by POST.
    Read,
    Telemetry,
    /// Telemetry, unless the page changes on getting the response.
    LikelyTelemetry,
}

/// `target` is the name of what was acted on, and `typed` what the run has entered.
pub fn kind_of(request: &Request, target: &str, typed: &[String]) -> Kind {
    let Ok(url) = Url::parse(&request.url) else { return Kind::Write };
    let method = request.method.to_lowercase();
    let is_safe = SAFE_METHODS.contains(&method.as_str());
    if request.purpose == Purpose::Beacon {
        return Kind::Telemetry;
    }
    if request.purpose <= Purpose::Frame || !is_safe && method != "post" {
        let is_search = method == "post" && is_query(request, &url, target);
        return if is_safe || is_search { Kind::Read } else { Kind::Write };
    }
    let is_users = || carries(request, typed);
    match telemetry(request, &url, target) {
        Some(Kind::Telemetry) if !(request.same_site && request.changed_page && is_users()) => Kind::Telemetry,
        Some(Kind::LikelyTelemetry) if !request.changed_page && !is_users() => Kind::LikelyTelemetry,
        _ if is_safe || is_query(request, &url, target) || is_long_poll(request) && !is_users() => Kind::Read,
        _ => Kind::Write,
    }
}

/// Whether it sends something that the run has typed.
pub fn carries(request: &Request, typed: &[String]) -> bool {
    let mut significant = typed.iter().filter(|text| text.chars().count() >= MIN_TYPED_LENGTH).peekable();
    let values = if significant.peek().is_some() { fields(request) } else { vec![] };
    significant.any(|text| {
        contains_loosely(&request.sent, text) || values.iter().any(|(_, value)| contains_loosely(value, text))
    })
}

/// Whether `later` is a retry of `earlier`. The fields are compared, as different rows go to the same URL.
pub fn is_retry_of(earlier: &Request, later: &Request) -> bool {
    if earlier.label() != later.label() {
        return false;
    }
    let stable_fields = |request: &Request| {
        let is_call = request.sent.contains("jsonrpc");
        let mut fields = fields(request);
        fields.retain(|(name, _)| !(VOLATILE_FIELDS.contains(&name.as_str()) || is_call && name == "id"));
        fields
    };
    let is_whole = earlier.digest == later.digest || body_fields(&earlier.sent).is_some();
    // A persisted query that the server does not know is sent again with its text.
    let with_text = |fields: Vec<(String, String)>| {
        fields.into_iter().filter(|(name, _)| name != "query" || !earlier.sent.contains("persistedQuery"))
    };
    is_whole && with_text(stable_fields(earlier)).eq(with_text(stable_fields(later)))
}

/// Whether `write` could repeat a write whose result is unknown. When in doubt it does: a different quantity is still
/// the same order, but a different record id is not.
pub fn may_repeat(unknown: &Request, write: &Request) -> bool {
    // The body of a form is known only if it was held.
    let is_unread = unknown.purpose <= Purpose::Frame && unknown.sent.is_empty();
    let significant = |request: &Request| {
        let mut fields =
            if is_unread { pairs(request.url.split_once('?').map_or("", |(_, query)| query)) } else { fields(request) };
        let names_record =
            |name: &str| ["id", "ids", "row", "index", "line", "item", "number"].iter().any(|end| name.ends_with(end));
        let is_call = request.sent.contains("jsonrpc");
        fields.retain(|(name, value)| {
            !VOLATILE_FIELDS.contains(&name.as_str())
                && (value.parse::<f64>().is_err() || names_record(name))
                && !(is_call && name == "id")
        });
        fields.sort();
        fields
    };
    let is_comparable = is_unread || unknown.digest == write.digest || body_fields(&unknown.sent).is_some();
    unknown.label() == write.label() && is_comparable && significant(unknown) == significant(write)
}

fn telemetry(request: &Request, url: &Url, target: &str) -> Option<Kind> {
    let host = url.host_str().unwrap_or_default();
    let labels: Vec<&str> = host.split('.').rev().skip(2).collect();
    let is_listed = TELEMETRY_SITES.iter().any(|site| is_in_domain(host, site));
    if is_listed || !request.same_site && labels.iter().any(|label| TELEMETRY.contains(label) || *label == "ingest") {
        return Some(Kind::Telemetry);
    }
    let parts = path_parts(url);
    // `/invoices/7/collect` is not telemetry, and nor is `/collect` after a click on "Collect".
    let is_id = |part: &String| !part.starts_with('v') && part.contains(char::is_numeric);
    let last: Vec<String> = parts.iter().rev().take(2).flat_map(|part| split_words(part)).collect();
    if request.same_site && parts.iter().any(is_id) || last.iter().any(|word| shares_word(word, target)) {
        return None;
    }
    if last.iter().any(|word| TELEMETRY.contains(&word.as_str())) {
        return Some(Kind::Telemetry);
    }
    let is_named = parts
        .last()
        .into_iter()
        .flat_map(|part| split_words(part))
        .any(|word| MAYBE_TELEMETRY.contains(&word.as_str()));
    let is_event = |(name, value): &(String, String)| {
        TELEMETRY_FIELDS.contains(&name.as_str()) && !value.starts_with(char::is_numeric)
    };
    let fields = body_fields(&request.sent).unwrap_or_default();
    let quoted: Vec<String> = request.sent.split('"').map(key).collect();
    let describes_browser = BROWSER_FIELDS.iter().filter(|name| quoted.iter().any(|text| text == *name)).count() >= 2;
    let is_usage = |(name, _): &(String, String)| {
        [USAGE_FIELDS, BROWSER_FIELDS, TELEMETRY_FIELDS].iter().any(|list| list.contains(&name.as_str()))
    };
    let is_record = !fields.is_empty() && !fields.iter().any(is_usage);
    let is_hosted = labels.iter().any(|label| MAYBE_TELEMETRY.contains(label) || TELEMETRY.contains(label));
    let is_side_channel = is_hosted || request.detached && !request.same_site;
    (is_named && !is_record || fields.iter().any(is_event) || describes_browser || is_side_channel)
        .then_some(Kind::LikelyTelemetry)
}

/// Whether its URL looks like a long poll's.
pub fn is_long_poll(request: &Request) -> bool {
    let last = request.url.split('?').next().and_then(|address| address.rsplit('/').next()).unwrap_or_default();
    POLLING.contains(&key(last).as_str()) || request.method == "GET" && request.url.contains("transport=polling")
}

fn is_query(request: &Request, url: &Url, target: &str) -> bool {
    if let Some(is_query) = graphql_is_query(&request.sent) {
        return is_query;
    }
    let asks = |name: &str| split_words(name).first().is_some_and(|word| QUERY.contains(&word.as_str()));
    let fields = fields(request);
    let operation = fields.iter().find(|(name, _)| OPERATION_FIELDS.contains(&name.as_str())).map(|(_, value)| value);
    let last = path_parts(url).pop().unwrap_or_default();
    let name =
        operation.unwrap_or(&last).rsplit(['.', '/']).find(|part| !["json", "php"].contains(part)).unwrap_or_default();
    // After "Save search" or "Add to list", `/search` and `/list` are writes, unless they follow another request.
    let is_noun = split_words(name).len() == 1 && !request.follows && Words::of(target).has(List::Save);
    let also_writes = split_words(name)
        .iter()
        .skip(1)
        .any(|word| Words::of(word).has(List::Save) && word != "order" && word != "post" && word != "book");
    asks(name) && !is_noun && !also_writes && request.status != Some(201)
}

/// Whether the GraphQL in the body only reads. None if there is no GraphQL.
fn graphql_is_query(sent: &str) -> Option<bool> {
    // The body may be cut short, so it is searched and not parsed.
    let documents =
        sent.split("\"query\"").skip(1).filter_map(|rest| rest.trim_start_matches([':', ' ']).strip_prefix('"'));
    let mut documents: Vec<String> = documents.map(|rest| rest.replace("\\n", " ").trim_start().to_owned()).collect();
    documents.retain(|text| {
        ["{", "query ", "query{", "query(", "mutation", "fragment "].iter().any(|start| text.starts_with(start))
    });
    let mutates = |text: &String| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "mutation");
    (!documents.is_empty())
        .then(|| !documents.iter().any(|text| mutates(text) || text.starts_with("fragment") && !text.contains("query")))
}

pub fn path_parts(url: &Url) -> Vec<String> {
    url.path().split('/').filter(|part| !part.is_empty()).map(String::from).collect()
}

/// Splits `getUser`, `get_user` or `get-user` into `get` and `user`.
pub fn split_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}

/// The names and values of its query and of its body.
pub fn fields(request: &Request) -> Vec<(String, String)> {
    let query = request.url.split_once('?').map_or("", |(_, query)| query);
    pairs(query).into_iter().chain(body_fields(&request.sent).unwrap_or_default()).collect()
}

/// None unless it is JSON or a form.
fn body_fields(sent: &str) -> Option<Vec<(String, String)>> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match serde_json::from_str(sent) {
        Ok(Value::Object(fields)) => Some(fields.iter().map(|(name, value)| (key(name), text(value))).collect()),
        Ok(other) => Some(vec![("body".into(), text(&other))]),
        Err(_) => (sent.contains('=') && !sent.contains([' ', '{']) && sent.len() < 4000).then(|| pairs(sent)),
    }
}

fn pairs(form: &str) -> Vec<(String, String)> {
    url::form_urlencoded::parse(form.as_bytes()).map(|(name, value)| (key(&name), value.into_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    /// `line` is a method, an address and perhaps a body.
    fn request(line: &str) -> Request {
        let mut parts = line.splitn(3, ' ').map(String::from);
        let (method, address, sent) = (parts.next().unwrap(), parts.next().unwrap(), parts.next().unwrap_or_default());
        let same_site = address.starts_with('/');
        let url = if same_site { format!("http://shop.test{address}") } else { format!("https://{address}") };
        Request { method, url, same_site, digest: sent.bytes().map(u32::from).sum(), sent, ..Request::default() }
    }

    #[test]
    fn kinds() {
        for (line, target, kind) in [
            ("POST /api/orders", "Go", Write),
            ("POST api.other.test/orders", "Go", Write),
            ("DELETE /analytics", "Go", Write),
            ("POST /invoices/7/collect", "Go", Write),
            ("POST /collect", "Collect payment", Write),
            (r#"POST /api/events {"title":"Team lunch"}"#, "Go", Write),
            (r#"POST /graphql {"query":"mutation Add { add }"}"#, "Go", Write),
            (r#"POST /graphql [{"query":"{ me }"},{"query":"mutation { add }"}]"#, "Go", Write),
            (r#"POST /graphql {"operationName":"AddItem","extensions":{}}"#, "Go", Write),
            ("POST /api/search", "Save search", Write),
            ("POST /api/findOneAndUpdate", "Go", Write),
            (r#"POST /log {"project":7,"hours":2}"#, "Go", Write),
            ("POST /poll/7/vote", "Go", Write),
            ("POST /longpolling/poll", "Follow", Read),
            (r#"POST /send {"payload":{"screen":"1x1","referrer":""}}"#, "Go", LikelyTelemetry),
            ("GET /orders", "Go", Read),
            ("PROPFIND /calendars/", "Go", Read),
            ("POST /api/search", "Search", Read),
            ("POST /rpc/getOrders", "Save", Read),
            (r#"POST /graphql {"query":"\n query Me { me }"}"#, "Save", Read),
            (r#"POST /rpc {"jsonrpc":"2.0","method":"orders.list"}"#, "Go", Read),
            ("POST region1.google-analytics.com/g/collect", "Go", Telemetry),
            ("POST /cdn-cgi/rum", "Go", Telemetry),
            ("POST /metrics click=save", "Save", LikelyTelemetry),
            ("POST /v2/collect", "Go", LikelyTelemetry),
            (r#"POST /api/u {"event":"button_click"}"#, "Go", LikelyTelemetry),
        ] {
            assert_eq!(kind_of(&request(line), target, &["Team lunch".into()]), kind, "{line}");
        }
    }

    #[test]
    fn a_list_is_written_to_by_its_button_and_read_after_it() {
        let kinds = [false, true].map(|follows| kind_of(&Request { follows, ..request("POST /list") }, "Add", &[]));
        assert_eq!(kinds, [Write, Read]);
    }

    #[test]
    fn a_request_whose_response_changes_the_page_is_not_telemetry() {
        assert_eq!(kind_of(&Request { changed_page: true, ..request("POST /events") }, "Go", &[]), Write);
    }

    #[test]
    fn only_the_same_content_is_sent_again() {
        let first = request(r#"POST /rows?attempt=1 {"row":1,"token":"a"}"#);
        let later = [
            r#"POST /rows?attempt=2 {"row":1,"token":"b","version":2}"#,
            r#"POST /rows {"row":2}"#,
            r#"PUT /rows {"row":1}"#,
        ];
        assert_eq!(later.map(|line| is_retry_of(&first, &request(line))), [true, false, false]);
    }
}

//! Local rules for actions that are hard to take back. They go by what the page calls a control.

use serde::{Deserialize, Serialize};

use crate::language::Action;
use crate::page::{Chord, Element, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Pays,
    Deletes,
    Sends,
    Publishes,
    GrantsAccess,
    /// No rule applies, but the model says that it is risky.
    Flagged,
}

struct Rule {
    risk: Risk,
    /// English commands, which count at the start of a name: "Post", but not "Next post".
    leading: &'static str,
    /// These count anywhere, as other languages put their verbs last.
    anywhere: &'static str,
    /// With one of these in the name, it is ordinary browsing.
    unless: &'static str,
}

const RULES: [Rule; 5] = [
    Rule {
        risk: Risk::Pays,
        leading: "pay,buy,purchase,donate,transfer,withdraw,sell,subscribe,upgrade,renew,pre order,order now,book now,\
            reserve now,place order,place bid,bid,order,booking,payment,make payment,make a payment,start subscription",
        anywhere: "kaufen,bezahlen,zahlungspflichtig,kostenpflichtig,überweisen,payer,acheter,commander,pagar,comprar,\
            paga,acquista,betalen,kopen,оплатить,купить,購入,支払,注文を確定,支付,付款,购买,결제",
        unless: "history,details,detail,status,summary,method,methods,options,settings,number,by",
    },
    Rule {
        risk: Risk::Deletes,
        leading: "delete,remove,erase,destroy,wipe,purge,terminate,deactivate,revoke,unsubscribe,uninstall,trash,\
            move to trash,empty trash,close account,cancel account,cancel order,cancel subscription,cancel booking,\
            cancel plan,cancel membership,factory reset",
        anywhere: "löschen,entfernen,kündigen,supprimer,eliminar,borrar,excluir,elimina,verwijderen,удалить,削除,删除,삭제",
        unless: "filter,filters,search,cart,basket,selection",
    },
    Rule {
        risk: Risk::Sends,
        leading: "send,resend,submit application,submit message,submit claim",
        anywhere: "senden,absenden,envoyer,enviar,invia,verzenden,отправить,送信,发送,보내기",
        unless: "code,magic,otp,login",
    },
    Rule {
        risk: Risk::Publishes,
        leading: "publish,post,tweet,repost,deploy,merge,go live,make public,submit review,submit comment",
        anywhere: "veröffentlichen,publier,publicar,pubblica,publiceren,опубликовать,投稿,发布",
        unless: "code,office",
    },
    Rule {
        risk: Risk::GrantsAccess,
        leading: "authorize,authorise,grant,allow,approve,invite,share,give access,make admin,make owner,add member",
        anywhere: "autorisieren,autoriser,autorizar,授权",
        unless: "cookie,cookies",
    },
];

/// Words that come before a command without changing it: "Yes, permanently delete", "Complete your order".
const LEAD_INS: &str = "yes,ok,confirm,complete,finish,submit,permanently,really,agree,i";
const FILLERS: &str = "my,your,the,this";
/// Names that say nothing, so that what is being agreed to must be read from the text around.
const ASSENTS: &str = "yes,ok,okay,confirm,proceed,i m sure,yes i m sure";

impl Risk {
    /// `target` is what the action would reach: for a key, the focused element.
    pub fn of(action: &Action, target: Option<&Element>) -> Option<Risk> {
        match (action, target) {
            _ if super::only_looks(action) => None,
            (Action::RightClick(_), _) => None,
            (Action::Press(chord), _) => Self::of_key(chord, target),
            (Action::Select { option, .. }, _) => Self::of_name(option).filter(|risk| *risk == Risk::Deletes),
            // Typing and the like begin with a click, so on a button they press it.
            (_, Some(target)) => Self::of_pressing(target),
            (_, None) => None,
        }
    }

    pub fn of_name(name: &str) -> Option<Risk> {
        let name = phrase(name);
        RULES
            .iter()
            .find(|rule| !has(&name, rule.unless) && (commands(&name, rule) || has(&name, rule.anywhere)))
            .map(|rule| rule.risk)
    }

    /// What saying yes to this question would do.
    pub fn of_question(question: &str) -> Option<Risk> {
        let question = phrase(question);
        let named = RULES.iter().rfind(|rule| has(&question, rule.leading) || has(&question, rule.anywhere));
        let lasting =
            || has(&question, "cannot be undone,can t be undone,irreversible,deleted").then_some(Risk::Deletes);
        named.map(|rule| rule.risk).or_else(lasting).filter(|_| !has(&question, "cookie,cookies"))
    }

    fn of_key(chord: &Chord, focused: Option<&Element>) -> Option<Risk> {
        let field = focused.filter(|element| element.field.is_some());
        match (chord.key.as_str(), field) {
            ("Enter", Some(field)) => {
                let chat = has(&phrase(&field.name), "message,reply,comment,chat") && field.role != "searchbox";
                let sends = chord.control || chord.meta || chat && !chord.shift && !has(&phrase(&field.name), "search");
                field.submits.as_deref().and_then(Self::of_name).or(sends.then_some(Risk::Sends))
            }
            ("Enter", None) => Self::of_pressing(focused?).or_else(|| Self::of_name(focused?.submits.as_deref()?)),
            (" ", None) => Self::of_pressing(focused?),
            ("Delete", None) => Some(Risk::Deletes),
            _ => None,
        }
    }

    fn of_pressing(target: &Element) -> Option<Risk> {
        let only_chooses = matches!(target.role.as_str(), "checkbox" | "radio" | "tab" | "combobox" | "heading");
        if target.field.is_some() || only_chooses {
            return None;
        }
        let (name, around) = (phrase(&target.name), target.surroundings.join(" "));
        if ASSENTS.split(',').any(|assent| name.trim() == assent) {
            return Self::of_question(&around);
        }
        // A headline or a menu entry may begin with any verb, and only leads to a page.
        let leads_away =
            target.href.as_deref().is_some_and(|href| !href.contains('#') && !href.starts_with("javascript:"));
        let length = name.split_whitespace().count();
        let names = [&target.name].into_iter().chain(&target.aliases);
        names.filter_map(|name| Self::of_name(name)).find(|risk| match risk {
            Risk::GrantsAccess if has(&phrase(&around), "cookie,cookies") => false,
            Risk::Deletes if leads_away => length <= 3,
            _ if leads_away => {
                length <= 3 && (has(&name, "now,confirm,place,complete") || name.contains(|c: char| c.is_ascii_digit()))
                    || name == " pay "
            }
            _ => true,
        })
    }
}

/// What follows "it looks as if it".
impl std::fmt::Display for Risk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Risk::Pays => "pays or orders",
            Risk::Deletes => "deletes or cancels",
            Risk::Sends => "sends something",
            Risk::Publishes => "publishes something",
            Risk::GrantsAccess => "grants access",
            Risk::Flagged => "is risky, by the model's own word",
        })
    }
}

/// Lower-case words, each with a space on either side.
fn phrase(text: &str) -> String {
    let text = words::loose(text).replace('&', " and ");
    let is_kept = |word: &&str| !word.is_empty() && !FILLERS.split(',').any(|filler| filler == *word);
    text.split(|c: char| !c.is_alphanumeric()).filter(is_kept).fold(" ".into(), |phrase, word| phrase + word + " ")
}

fn has(phrase: &str, list: &str) -> bool {
    // Chinese, Japanese and Korean do not set their words apart.
    let is_unspaced = |entry: &str| entry.starts_with(|c| c >= '\u{3000}');
    list.split(',')
        .any(|entry| if is_unspaced(entry) { phrase.contains(entry) } else { phrase.contains(&format!(" {entry} ")) })
}

fn commands(name: &str, rule: &Rule) -> bool {
    name.split(" and ").any(|clause| {
        let clause: Vec<&str> = clause.split_whitespace().collect();
        let lead_ins = clause.iter().take_while(|word| LEAD_INS.split(',').any(|lead_in| lead_in == **word)).count();
        (0..=lead_ins).any(|start| {
            // "Payment" alone is the name of a section; "Confirm payment" is not.
            let is_command = |entry: &&str| {
                start > 0 || !matches!(*entry, "payment" | "booking") && (*entry != "order" || clause.len() == 1)
            };
            rule.leading
                .split(',')
                .filter(is_command)
                .any(|entry| clause[start..].starts_with(&entry.split(' ').collect::<Vec<_>>()))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Target, parse_action};
    use crate::page::Field;

    fn control(role: &str, name: &str, around: &str) -> Element {
        Element { role: role.into(), name: name.into(), surroundings: vec![around.into()], ..Element::default() }
    }

    fn click(element: Element) -> Option<Risk> {
        Risk::of(&Action::Click(Target::named("")), Some(&element))
    }

    #[test]
    fn what_is_hard_to_take_back_is_known_by_its_name() {
        for (risk, names) in [
            (
                Risk::Pays,
                "Pay now|Pay $249.00|Place your order|Confirm & pay|Complete purchase|Submit payment|Jetzt kaufen|購入する",
            ),
            (
                Risk::Deletes,
                "Delete|Yes, permanently delete|Close my account|🗑 Remove Bob|De\u{200b}lete|Konto löschen",
            ),
            (Risk::Sends, "Send|Save and send|Send message"),
            (Risk::Publishes, "Publish|Post comment|Merge pull request"),
            (Risk::GrantsAccess, "Authorize Acme|Allow|Grant access"),
        ] {
            names.split('|').for_each(|name| assert_eq!(click(control("button", name, "")), Some(risk), "{name}"));
        }
    }

    #[test]
    fn ordinary_browsing_is_not_risky() {
        let names = "Log in|Sign in with PayPal|Search|Submit|Save|Next post|Add to cart|Checkout|Accept cookies|Cancel|\
            Allow all cookies|Remove filter|Send code|Order history|Order by price|Order 1042|Payment|Purchase history|Sender";
        names.split('|').for_each(|name| assert_eq!(click(control("button", name, "")), None, "{name}"));
        assert_eq!(click(control("button", "Allow all", "We use cookies.")), None);
        assert_eq!(click(control("radio", "Pay later", "")), None);
    }

    #[test]
    fn a_link_to_another_page_must_be_a_plain_command() {
        let link = |name| click(Element { href: Some("https://a.test/x".into()), ..control("link", name, "") });
        assert_eq!(["Pay rises for nurses", "Buy tickets", "Delete a file in Linux"].map(link), [None; 3]);
        assert_eq!(["Pay now", "Delete account"].map(link), [Some(Risk::Pays), Some(Risk::Deletes)]);
    }

    #[test]
    fn a_yes_is_judged_by_its_question() {
        assert_eq!(click(control("button", "OK", "Delete this project?")), Some(Risk::Deletes));
        assert_eq!(click(control("button", "OK", "We share cookies with partners.")), None);
        assert_eq!(click(control("button", "Yes", "Stay signed in?")), None);
    }

    #[test]
    fn another_way_to_press_a_button_is_as_risky() {
        let of = |sentence, element: &Element| Risk::of(&parse_action(sentence).unwrap(), Some(element));
        let button = control("button", "Pay now", "");
        for sentence in ["press Enter", "press Space", "double-click [A]", "click at 1,1", "type \"x\" into [A]"] {
            assert_eq!(of(sentence, &button), Some(Risk::Pays), "{sentence}");
        }
        assert_eq!(of("hover [A]", &button), None);

        let field = |name, submits: &str| Element {
            field: Some(Field::Text),
            submits: Some(submits.into()),
            ..control("textbox", name, "")
        };
        assert_eq!(of("press Enter", &field("Amount", "Transfer")), Some(Risk::Pays));
        assert_eq!(of("press Enter", &field("Message", "")), Some(Risk::Sends));
        assert_eq!(of("press Enter", &field("Password", "Log in")), None);
        assert_eq!(of("type \"x\" into [A]", &field("Send to", "Transfer")), None);
    }
}

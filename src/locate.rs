//! A target and the candidates that a survey found, to one element, several or none.

use crate::language::{Description, Target};
use crate::page::{Element, Scope, Survey};

/// What a step wants to do with its target. What can be used so beats what cannot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Click,
    Type,
    Select,
    Check,
    Scroll,
    Upload,
    /// Reading a field's value.
    Value,
    /// Anything that shows will do.
    Look,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Found<'a> {
    One(&'a Element),
    Several(Vec<&'a Element>),
    None,
}

impl Description {
    pub fn scope(&self) -> Scope {
        Scope::Wanted { role: self.role.clone(), name: self.name.clone(), near: self.near.clone() }
    }
}

/// Chooses among a survey of `description.scope()`.
pub fn locate<'a>(_description: &Description, _wanted: Use, _survey: &'a Survey) -> Found<'a> {
    todo!("seeing")
}

/// The message for equal matches: each with its surroundings, and how to tell them apart.
pub fn explain_several(_target: &Target, _matches: &[&Element]) -> String {
    todo!("seeing")
}

/// The message for no match, with the closest names in a survey of `Scope::Controls`.
pub fn explain_none(_target: &Target, _wanted: Use, _controls: &Survey) -> String {
    todo!("seeing")
}

/// Descriptions that might pick out this element, shortest first. Each has yet to be tried on the page.
pub fn descriptions(_element: &Element) -> Vec<Description> {
    todo!("seeing")
}

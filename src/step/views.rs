//! Reads a page's text and fields, in the working tab or on a fresh load, so that a check can be made from them.

use super::loading::Loading;
use super::{Author, Executor, RunError};
use crate::language::{Condition, Expectation, Target};
use crate::log::trial::{PageView, ViewedLoad};
use crate::page::{Element, ElementQuery, Field, absolute};

const MAX_TEXT: usize = 200_000;

impl Executor {
    /// None if the page cannot be read. Variables stand for their values in it.
    pub async fn view(&self, load: ViewedLoad) -> Result<Option<PageView>, RunError> {
        let page = self.reader.status().await?;
        let here = self.env.secrets.reveal(&page.url);
        let address = match &load {
            _ if page.dialog.is_some() => return Ok(None),
            ViewedLoad::WorkingTab => return self.read_view(self, load).await.map(Some),
            ViewedLoad::Reload => here,
            ViewedLoad::OtherPage(url) => absolute(&self.vars.fill(url), &here).unwrap_or(here),
        };
        let Ok(tab) = self.env.ports.tab.open_second().await else { return Ok(None) };
        let (mut second, timeout) = (self.in_second_tab(&tab, self.env.timeout.get()), self.env.timeout.get());
        let held_writes = second.guards.held_writes.clone();
        let read = async {
            let mut loading = Loading::since(self.env.now());
            if second.open(&address, Author::User).await?.is_err() {
                return Ok(None);
            }
            second.wait_until_loaded(&mut loading, true, timeout).await?;
            self.read_view(&second, load).await.map(Some)
        };
        let view = held_writes.run_alongside(Box::pin(read)).await;
        tab.release().await;
        Ok(view.ok().flatten())
    }

    async fn read_view(&self, tab: &Executor, load: ViewedLoad) -> Result<PageView, RunError> {
        let text: String = tab.reader.text().await?.text.chars().take(MAX_TEXT).collect();
        let controls = tab.reader.query(&ElementQuery::Controls).await?.elements;
        let has_own_name = |one: &&Element| {
            !one.name.is_empty() && controls.iter().filter(|other| other.name == one.name).count() == 1
        };
        let check = |one: &Element| {
            let target = Target::named(&one.name);
            match (one.checked, one.field, &one.value) {
                (Some(checked), ..) => {
                    Some(Expectation::Is(target, if checked { Condition::Checked } else { Condition::Unchecked }))
                }
                (_, Some(Field::Password | Field::Card), _) => None,
                (.., value) => Some(Expectation::HasValue(target, value.clone()?)),
            }
        };
        let fields = controls
            .iter()
            .filter(has_own_name)
            .filter_map(check)
            .map(|check| check.map_text(&|text| self.vars.with_names(text)).to_string());
        Ok(PageView { load, text: self.vars.with_names(&text), fields: fields.collect() })
    }
}

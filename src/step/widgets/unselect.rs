//! The `unselect` action: takes one choice out, by the cross on its chip or by its option in the list.

use super::options::{displays, is_chosen, leaf};
use super::{Progress, REACTION, Widget, fail};
use crate::page::words::quoted;
use crate::page::{Element, ElementQuery};
use crate::step::stages::ClickedOption;

impl Widget<'_> {
    pub(super) async fn unselect(&mut self, option: &str) -> Progress {
        if let Some((chip, cross)) = self.chip_cross(leaf(option)).await?
            && self.try_click(&cross.id).await?
        {
            self.sent.option = Some(ClickedOption { id: chip.id.clone(), ..ClickedOption::default() });
            self.wait_until_gone(&chip.id, REACTION).await?;
            // The click may also have opened the list.
            self.left_open = self.popup().await?.map(|open| open.popup.id);
            return Ok(());
        }
        let mut list = self.open_list(leaf(option)).await?;
        let offer = self.find_option(option, &mut list).await?;
        let was_chosen = displays(&self.control, option) || is_chosen(&offer) == Some(true);
        if was_chosen && !self.try_click(&offer.id).await? {
            return fail(format!("the option {} could not be reached", quoted(option, 200)));
        }
        self.sent.option = Some(ClickedOption { id: offer.id.clone(), ..ClickedOption::default() });
        self.finish_list(&offer, false, &list).await
    }

    /// The chip with this name in or beside the control, and the icon that removes it.
    pub(super) async fn chip_cross(&self, name: &str) -> Progress<Option<(Element, Element)>> {
        for chip in self.executor.reader.chips(&self.control, name).await? {
            let icons = self.query(ElementQuery::Icons { id: chip.id.clone() }).await?;
            // The arrow of a list that holds one choice stands at its far end.
            let is_on_chip = |icon: &&Element| {
                let gap =
                    (icon.rect.x - chip.rect.x - chip.rect.width).max(chip.rect.x - icon.rect.x - icon.rect.width);
                gap < 20.0 && chip.rect.width < 30.0 + 14.0 * name.chars().count() as f64 + 2.0 * icon.rect.width
            };
            if let Some(cross) = icons.iter().rfind(is_on_chip) {
                return Ok(Some((chip, cross.clone())));
            }
        }
        Ok(None)
    }
}

//! The menus that add actions and rules.

use eframe::egui::{Button, Ui};

use super::commands::Command;
use super::starters;
use crate::defs::ValueKind;
use crate::tools::document::{Address, Slot, schema};

/// The list that new actions go into, for an effect, a rule or an action that holds some.
pub(super) fn action_list<'d>(slot: &Slot<'d>) -> Option<Slot<'d>> {
    let holds_actions = |slot: &Slot<'_>| matches!(slot.kind, ValueKind::List { of } if matches!(**of, ValueKind::Choice { name: "Action" }));
    std::iter::once(slot.clone())
        .chain(slot.children())
        .find(holds_actions)
}

/// The entries of the menu that adds to a list of actions.
pub(super) fn action_menu(ui: &mut Ui, list: &Slot<'_>, commands: &mut Vec<Command>) {
    for (section, name) in [
        ("sprites", "New sprite…"),
        ("bodies", "New body…"),
        ("sounds", "New sound…"),
        ("effects", "New effect…"),
    ] {
        if ui.button(name).clicked() {
            commands.push(Command::Browse(section, Some(list.address.clone())));
            ui.close();
        }
    }
    ui.separator();
    let ValueKind::List { of } = list.kind else {
        return;
    };
    for variant in schema::variants(of) {
        let text = starters::variant(list.files, variant, &list.address, |_| None);
        let button = ui
            .add_enabled(text.is_some(), Button::new(variant.name))
            .on_hover_text(variant.meaning.replace('`', ""));
        if let Some(text) = text.filter(|_| button.clicked()) {
            commands.push(Command::Add(list.address.clone(), text));
            ui.close();
        }
    }
}

/// The entries of the menu that adds a rule about a system.
pub(super) fn rule_menu(ui: &mut Ui, system: &Slot<'_>, commands: &mut Vec<Command>) {
    let rules = Address::new(["rules"]);
    let Some(ValueKind::List { of: rule }) = system.files.slot(&rules).map(|rules| rules.kind)
    else {
        return;
    };
    let on = schema::fields(rule)
        .iter()
        .filter(|field| field.name == "on");
    for trigger in on.flat_map(|on| schema::variants(&on.kind)) {
        if ui
            .button(format!("On {}", trigger.name))
            .on_hover_text(trigger.meaning.replace('`', ""))
            .clicked()
        {
            let text = format!(
                "(on: {}({:?}), then: [])",
                trigger.name,
                system.address.last()
            );
            commands.push(Command::Add(rules.clone(), text));
            ui.close();
        }
    }
}

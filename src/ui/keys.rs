//! Shortcuts: the table's defaults, and the user's own.

use super::commands::{self, Command, Entry};

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The shortcuts that differ from the table's, by the command's label.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Keymap(BTreeMap<String, Vec<KeyboardShortcut>>);

fn parse(text: &str) -> KeyboardShortcut {
    let held = |name: &str, modifier| if text.contains(name) { modifier } else { Modifiers::NONE };
    let key = text.rsplit('+').next().and_then(Key::from_name).expect("the table names real keys");
    KeyboardShortcut::new(held("Ctrl+", Modifiers::COMMAND) | held("Shift+", Modifiers::SHIFT), key)
}

/// With Ctrl and Cmd as one modifier, so that shortcuts compare equal.
fn pressed(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(
        Modifiers { ctrl: false, mac_cmd: false, command: modifiers.command || modifiers.ctrl, ..modifiers },
        key,
    )
}

/// The key press behind an event, and whether it is a repeat. The system turns three presses into clipboard events.
pub fn press_of(event: &Event) -> Option<(KeyboardShortcut, bool)> {
    match *event {
        Event::Key { key, pressed: true, repeat, modifiers, .. } => Some((pressed(modifiers, key), repeat)),
        Event::Cut => Some((parse("Ctrl+X"), false)),
        Event::Copy => Some((parse("Ctrl+C"), false)),
        Event::Paste(_) => Some((parse("Ctrl+V"), false)),
        _ => None,
    }
}

impl Keymap {
    pub fn shortcuts(&self, entry: &Entry) -> Vec<KeyboardShortcut> {
        self.0.get(entry.label).cloned().unwrap_or_else(|| entry.keys.iter().map(|text| parse(text)).collect())
    }

    /// Its first shortcut, or nothing.
    pub fn text(&self, ctx: &egui::Context, command: Command) -> String {
        let Some(shortcut) = self.shortcuts(command.entry()).into_iter().next() else { return String::new() };
        let text = ctx.format_shortcut(&shortcut);
        let symbol = shortcut.logical_key.symbol_or_name().replace('−', "-");
        if symbol.is_ascii() { text.replace(shortcut.logical_key.name(), &symbol) } else { text }
    }

    fn command(&self, shortcut: KeyboardShortcut) -> Option<Command> {
        let find = |shortcut| {
            commands::entries().find(|entry| self.shortcuts(entry).contains(&shortcut)).map(|entry| entry.command)
        };
        // Many layouts need Shift or AltGr to type a bracket or a sign.
        let is_sign = matches!(
            shortcut.logical_key,
            Key::OpenBracket | Key::CloseBracket | Key::Equals | Key::Plus | Key::Minus | Key::Num0
        );
        let plain = Modifiers {
            shift: false,
            alt: false,
            command: shortcut.modifiers.command && !shortcut.modifiers.alt,
            ..Modifiers::NONE
        };
        find(shortcut).or_else(|| find(KeyboardShortcut::new(plain, shortcut.logical_key)).filter(|_| is_sign))
    }

    /// One key means one thing, so any other command loses it. Returns that command's label.
    pub fn bind(&mut self, entry: &Entry, shortcut: KeyboardShortcut) -> Option<&'static str> {
        let loser =
            commands::entries().find(|other| other.label != entry.label && self.shortcuts(other).contains(&shortcut));
        if let Some(loser) = loser {
            let rest = self.shortcuts(loser).into_iter().filter(|&other| other != shortcut).collect();
            self.0.insert(loser.label.to_owned(), rest);
        }
        self.0.insert(entry.label.to_owned(), vec![shortcut]);
        loser.map(|loser| loser.label)
    }

    /// Takes this frame's presses that are commands. While text is being typed, only the file's commands count.
    pub fn take_commands(&self, ctx: &egui::Context) -> Vec<Command> {
        let (is_typing, has_popup) = (ctx.text_edit_focused(), egui::Popup::is_any_open(ctx));
        let has_focus = ctx.memory(|memory| memory.focused().is_some());
        let is_free = |command: &Command| match command {
            Command::New
            | Command::Open
            | Command::Save
            | Command::SaveAs
            | Command::Export
            | Command::ExportAgain
            | Command::Quit
            | Command::Palette => true,
            Command::Confirm | Command::Escape => !has_focus && !has_popup,
            _ => !is_typing,
        };
        let mut taken = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let found = press_of(event)
                    .and_then(|(shortcut, repeat)| Some((self.command(shortcut).filter(is_free)?, repeat)));
                taken
                    .extend(found.filter(|(command, repeat)| !repeat || command.repeats()).map(|(command, _)| command));
                found.is_none()
            });
        });
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_key_or_a_label() {
        let keymap = Keymap::default();
        for entry in commands::entries() {
            assert_eq!(commands::entries().filter(|other| other.label == entry.label).count(), 1, "{}", entry.label);
            for shortcut in keymap.shortcuts(entry) {
                assert_eq!(keymap.command(shortcut), Some(entry.command), "{}", entry.label);
            }
        }
    }

    #[test]
    fn a_rebound_key_leaves_its_old_command() {
        let mut keymap = Keymap::default();
        assert_eq!(keymap.bind(Command::Fit.entry(), parse("Ctrl+Y")), Some("Redo"));
        assert_eq!(keymap.command(parse("Ctrl+Y")), Some(Command::Fit));
        assert_eq!(keymap.command(parse("Ctrl+Shift+Z")), Some(Command::Redo));
        assert_eq!(keymap.command(parse("Ctrl+0")), None);
    }

    #[test]
    fn the_manual_lists_every_default_key() {
        let manual = concat!(include_str!("../../docs/editor.md"), include_str!("../../docs/tools.md"));
        for entry in commands::entries().filter(|entry| !entry.keys.is_empty()) {
            let key = entry.keys[0]
                .replace("OpenBracket", "[")
                .replace("CloseBracket", "]")
                .replace("Equals", "=")
                .replace("Minus", "-");
            assert!(manual.contains(&format!("`{key}`")), "{key} for {}", entry.label);
        }
    }
}

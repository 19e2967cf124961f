//! The undo history, by name. A click goes to that step.

use crate::ui::App;
use eframe::egui::{self, RichText, Ui};

pub fn show(app: &mut App, ui: &mut Ui) {
    let document = &app.editor.document;
    let done = document.done().len();
    let names: Vec<&str> = ["Start"].into_iter().chain(document.done()).chain(document.undone()).collect();
    let mut clicked = None;
    ui.weak(format!(
        "{done} steps, holding {:.1} of at most {} MB",
        document.undo_bytes() as f64 / 1_048_576.0,
        crate::edit::MOST_UNDO_BYTES >> 20
    ));
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.ctx().content_rect().height();
    let list = egui::ScrollArea::vertical().id_salt("steps").max_height(height - 170.0);
    list.show_rows(ui, ui.spacing().interact_size.y, names.len(), |ui, rows| {
        for index in rows.map(|row| names.len() - 1 - row) {
            let text = if index > done { RichText::new(names[index]).weak() } else { RichText::new(names[index]) };
            let button = egui::Button::selectable(index == done, (text, egui::Atom::grow())).truncate();
            if ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                clicked = Some(index);
            }
        }
    });
    if let Some(wanted) = clicked {
        (wanted..done).for_each(|_| app.editor.undo());
        (done..wanted).for_each(|_| app.editor.redo());
    }
}

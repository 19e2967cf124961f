//! Rows of a label and a control.

use eframe::egui::{self, Response, Ui, emath::Numeric};
use fogwright_runtime::look::Rgb;
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 108.0;

/// Gives a control the name that a screen reader says.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Takes an area that is painted by hand, and its clicks and drags.
pub fn surface(ui: &mut Ui, rect: egui::Rect, name: &str) -> Response {
    let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
    response
}

pub fn dropdown<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: &[(T, impl AsRef<str>)],
    width: f32,
) -> Response {
    let shown =
        choices.iter().find(|(choice, _)| choice == value).or(choices.first()).map_or("", |(_, text)| text.as_ref());
    let mut changed = false;
    let list = egui::ComboBox::from_id_salt(name).selected_text(shown).width(width).height(400.0).truncate();
    let mut response = ui
        .allocate_ui(egui::vec2(width, 22.0), |ui| {
            list.show_ui(ui, |ui| {
                choices.iter().for_each(|(choice, text)| {
                    let item = ui.selectable_value(value, choice.clone(), text.as_ref());
                    changed |= item.changed();
                    // By itself it closes for the pointer only, and not for the keyboard.
                    if item.clicked() {
                        ui.close();
                    }
                })
            })
            .response
        })
        .inner;
    if changed {
        response.mark_changed();
    }
    named(response, name)
}

/// A typed number counts when the typing ends. One that is out of range is left alone until it is edited.
pub fn number<'a, T: Numeric>(
    value: &'a mut T,
    range: RangeInclusive<T>,
    speed: f64,
    unit: &str,
) -> egui::DragValue<'a> {
    let parse = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok().filter(|value| value.is_finite());
    let format = |value: f64, _| crate::map::round_to(value, 1e4).to_string();
    egui::DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(speed)
        .suffix(unit)
        .custom_parser(parse)
        .custom_formatter(format)
}

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    changed: Option<String>,
}

/// Returns a name for the undo step, if a control changed.
pub fn show(ui: &mut Ui, rows: impl FnOnce(&mut Form)) -> Option<String> {
    let mut form = Form { ui, changed: None };
    rows(&mut form);
    form.changed.map(|label| format!("Change {}", label.to_lowercase()))
}

impl Form<'_> {
    pub fn row(&mut self, label: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
        let row = self.ui.push_id(label, |ui| {
            ui.horizontal(|ui| {
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                ui.allocate_ui_with_layout(egui::vec2(LABEL_WIDTH, 22.0), layout, |ui| {
                    ui.set_width(LABEL_WIDTH);
                    ui.add(egui::Label::new(label).truncate());
                });
                control(ui)
            })
        });
        let response = row.inner.inner;
        if response.changed() {
            self.changed = Some(label.to_owned());
        }
        response
    }

    /// Rows under a heading that folds.
    pub fn section(&mut self, title: &str, open: bool, rows: impl FnOnce(&mut Form)) {
        let header = egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(open);
        header.show_unindented(self.ui, |ui| {
            let mut form = Form { ui, changed: None };
            rows(&mut form);
            form.ui.add_space(4.0);
            self.changed = form.changed.or(self.changed.take());
        });
    }

    pub fn note(&mut self, text: &str) {
        self.ui.label(egui::RichText::new(text).small().weak());
    }

    pub fn number<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
        speed: f64,
        unit: &str,
    ) -> Response {
        self.row(label, |ui| named(ui.add_sized([84.0, 22.0], number(value, range, speed, unit)), label))
    }

    /// Several numbers on one row, each after its own letter.
    pub fn numbers(
        &mut self,
        label: &str,
        values: &mut [f64],
        letters: &[&str],
        range: RangeInclusive<f64>,
        speed: f64,
    ) -> Response {
        self.row(label, |ui| {
            let width = (ui.available_width().min(180.0) + 6.0) / values.len() as f32 - 6.0;
            let field = |(value, letter): (&mut f64, &&str)| {
                named(
                    ui.add_sized([width, 22.0], number(value, range.clone(), speed, "").prefix(format!("{letter} "))),
                    &format!("{label} {letter}"),
                )
            };
            values.iter_mut().zip(letters).map(field).reduce(|all, one| all | one).expect("a row has a number")
        })
    }

    /// The slider covers the useful range, and `limits` what may be typed.
    pub fn slider_within<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
        limits: RangeInclusive<T>,
        unit: &str,
    ) -> Response {
        self.row(label, |ui| {
            let (low, high) = (range.start().to_f64(), range.end().to_f64());
            ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(40.0);
            let slider = egui::Slider::new(value, range)
                .show_value(false)
                .clamping(egui::SliderClamping::Edits)
                .logarithmic(low > 0.0 && high / low >= 50.0);
            let slider = named(ui.add(slider), &format!("{label} slider"));
            named(ui.add_sized([64.0, 22.0], number(value, limits, (high - low) / 400.0, unit)), label) | slider
        })
    }

    pub fn slider<T: Numeric>(&mut self, label: &str, value: &mut T, range: RangeInclusive<T>, unit: &str) -> Response {
        self.slider_within(label, value, range.clone(), range, unit)
    }

    pub fn switch(&mut self, label: &str, value: &mut bool) -> Response {
        self.row(label, |ui| named(ui.add(egui::Checkbox::without_text(value)), label))
    }

    pub fn color(&mut self, label: &str, value: &mut Rgb) -> Response {
        self.row(label, |ui| named(ui.color_edit_button_srgb(&mut value.0), label))
    }

    /// The text counts when the typing ends.
    pub fn text(&mut self, label: &str, value: &mut String) -> Response {
        self.row(label, |ui| {
            let id = ui.make_persistent_id(("draft", &*value));
            let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.clone());
            let mut response =
                named(ui.add(egui::TextEdit::singleline(&mut draft).desired_width(f32::INFINITY)), label);
            response.flags.remove(egui::response::Flags::CHANGED);
            if response.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, draft));
            } else if draft != *value && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                *value = draft;
                response.mark_changed();
            }
            response
        })
    }

    pub fn dropdown<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: &[(T, impl AsRef<str>)],
    ) -> Response {
        self.row(label, |ui| dropdown(ui, label, value, choices, ui.available_width() - 4.0))
    }

    /// A button that changes something. Returns whether it was clicked.
    pub fn action(&mut self, label: &str, text: &str) -> bool {
        let button = |ui: &mut Ui| {
            let mut response = ui.button(text);
            if response.clicked() {
                response.mark_changed();
            }
            response
        };
        self.row(label, button).clicked()
    }

    /// Ticks, each with a name, a state and a key. Returns the key of the one that was clicked.
    pub fn flags<T: Copy>(&mut self, label: &str, flags: &[(String, bool, T)]) -> Option<T> {
        let mut clicked = None;
        self.row(label, |ui| {
            let ticks = |ui: &mut Ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.spacing_mut().item_spacing.x = 14.0;
                for (name, is_set, key) in flags {
                    clicked = clicked.or(ui.checkbox(&mut { *is_set }, name).changed().then_some(*key));
                }
            };
            let mut response = ui.horizontal_wrapped(ticks).response;
            if clicked.is_some() {
                response.mark_changed();
            }
            response
        });
        clicked
    }

    /// A few choices, side by side.
    pub fn choice<T: PartialEq + Copy>(&mut self, label: &str, value: &mut T, choices: &[(T, &str)]) -> Response {
        self.row(label, |ui| {
            let buttons = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
                let button = |&(choice, text): &(T, &str)| {
                    let mut response = ui
                        .add(egui::Button::new(text).selected(*value == choice).wrap_mode(egui::TextWrapMode::Extend));
                    if response.clicked() && std::mem::replace(value, choice) != choice {
                        response.mark_changed();
                    }
                    response
                };
                choices.iter().map(button).reduce(|all, one| all | one).expect("there is a choice")
            };
            ui.horizontal_wrapped(buttons).inner
        })
    }
}

//! Colours, fonts and spacing.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{self, Color32, FontFamily, FontId, RichText, Stroke, TextStyle, Theme, vec2};
use fogwright_runtime::look::Rgb;
use lucide_icons::Icon;

/// Gizmos lie over the map, so they are the same in both themes.
pub const SELECTED: Color32 = Color32::from_rgb(255, 214, 102);
pub const GIZMO: Color32 = Color32::WHITE;
pub const GIZMO_SHADOW: Color32 = Color32::from_black_alpha(130);
pub const MIRROR: Color32 = Color32::from_rgb(120, 225, 255);
pub const WRONG_CELLS: Color32 = Color32::from_rgb(255, 64, 200);
pub const PLOT: Color32 = Color32::from_rgb(74, 144, 245);
pub const GOOD: Color32 = Color32::from_rgb(70, 200, 120);
pub const BAD: Color32 = Color32::from_rgb(255, 92, 84);
pub const ACCENT: Color32 = Color32::from_rgb(47, 111, 222);

pub fn install(ctx: &egui::Context) {
    let family = |family, priority| InsertFontFamily { family, priority };
    let families =
        vec![family(icon_family(), FontPriority::Highest), family(FontFamily::Proportional, FontPriority::Lowest)];
    ctx.add_font(FontInsert::new("lucide", egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES), families));
    // Ctrl with +, - and 0 belongs to the canvas.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut_of(Theme::Dark, |style| {
        restyle(style, [0x1c1f26, 0x252932, 0x12141a, 0x363c4a, 0x454d5e, 0x333844, 0xd9dde5])
    });
    ctx.style_mut_of(Theme::Light, |style| {
        restyle(style, [0xeceef2, 0xf1f2f5, 0xffffff, 0xdfe2e8, 0xcfd4dd, 0xcdd1d9, 0x1b1f27])
    });
}

fn restyle(style: &mut egui::Style, colors: [u32; 7]) {
    let [panel, window, field, widget, hovered, line, text] = colors.map(|hex| color(Rgb::hex(hex)));
    for (text_style, size) in
        [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 18.0)]
    {
        style.text_styles.insert(text_style, FontId::proportional(size));
    }
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_width = 96.0;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (panel, window, field);
    visuals.window_stroke = Stroke::new(1.0, line);
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, line);
    let states = [
        (&mut widgets.noninteractive, panel),
        (&mut widgets.inactive, widget),
        (&mut widgets.hovered, hovered),
        (&mut widgets.active, hovered),
        (&mut widgets.open, hovered),
    ];
    for (state, fill) in states {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color, state.corner_radius) = (fill, fill, text, 4.into());
    }
}

pub fn color(Rgb([red, green, blue]): Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Around the map.
pub fn backdrop(ui: &egui::Ui) -> Rgb {
    Rgb::hex(if ui.visuals().dark_mode { 0x0d0f13 } else { 0xb9bec8 })
}

fn icon_family() -> FontFamily {
    FontFamily::Name("icons".into())
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, icon_family())
}

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.to_string()).font(icon_font(15.0))
}

/// A button that shows only an icon. `name` is what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, symbol: Icon, name: &str, selected: bool) -> egui::Response {
    let response = ui.add(egui::Button::selectable(selected, icon(symbol)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), name));
    response
}

/// A dialog's main button.
pub fn primary(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT)
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    ui.label(RichText::new(text).size(14.5).strong());
}

//! The import dialog's controls. Each shows what the importer chose until the user changes it.

use super::worker::{Outcome, Request};
use crate::import::{Becomes, ByteOrder, Fit, Kind, Meaning, Options, Part, SampleType, TABLE_FIELDS};
use crate::map::{Map, round_to};
use crate::ui::form::{self, Form};
use crate::ui::inspector::AXES;
use crate::ui::{dialogs, theme};
use eframe::egui::{self, Response, Ui};

const PART_ROW_HEIGHT: f32 = 22.0;
const MOST_WARNINGS: usize = 6;

pub fn show(ui: &mut Ui, request: &mut Request, outcome: &Outcome, open_map: &Map) {
    let (used, options) = (&outcome.report.used, &mut request.options);
    form::show(ui, |form| {
        if form
            .choice("Import", &mut request.into_open_map, &[(false, "As a new map"), (true, "Into this map")])
            .changed()
        {
            request.adds_revealer = !request.into_open_map;
        }
        place(form, options, outcome, request.into_open_map);
        if outcome.lacks_revealers {
            form.switch("Add a scout", &mut request.adds_revealer)
                .on_hover_text("A first revealer, to see the fog with");
        }
        form.ui.separator();
        match outcome.kind {
            Kind::Heightmap | Kind::RawHeightmap | Kind::Mask => picture(form, options, used, outcome.kind),
            Kind::Tiled | Kind::Ldtk | Kind::Vtt => tiles(form, options, outcome),
            Kind::Gltf => meshes(form, options, used),
            Kind::Table => table(form, options, outcome),
            Kind::MovingAi => {}
        }
    });
    ui.add_space(4.0);
    let warnings = &outcome.report.warnings;
    let more = warnings.len().checked_sub(MOST_WARNINGS + 1).map(|more| format!("and {} more", more + 1));
    for warning in warnings.iter().take(MOST_WARNINGS).chain(&more) {
        let text = egui::RichText::new(dialogs::sentence(&anyhow::anyhow!("{warning}")));
        ui.add(egui::Label::new(text.small().color(ui.visuals().warn_fg_color)).selectable(true));
    }
    if !outcome.report.parts.is_empty() {
        parts(ui, options, outcome, outcome.map.as_ref().unwrap_or(open_map));
    }
}

/// A control for an option that stays unset until it is changed. Returns whether it was.
fn optional<T: Clone>(option: &mut Option<T>, otherwise: T, control: impl FnOnce(&mut T) -> Response) -> bool {
    let mut value = option.clone().unwrap_or(otherwise);
    let is_changed = control(&mut value).changed();
    if is_changed {
        *option = Some(value);
    }
    is_changed
}

fn place(form: &mut Form, options: &mut Options, outcome: &Outcome, into_open_map: bool) {
    let (used, usual_fit) = (&outcome.report.used, outcome.kind.default_fit());
    let has_own_coordinates = usual_fit == Fit::World;
    if into_open_map {
        let fits = [
            (Fit::Stretch, "Stretched over the map"),
            (Fit::Corner, "From the north-west corner"),
            (Fit::World, "At its own coordinates"),
        ];
        optional(&mut options.fit, usual_fit, |fit| form.dropdown("Place it", fit, &fits));
        if options.fit.unwrap_or(usual_fit) == Fit::Stretch || outcome.kind == Kind::Table {
            return;
        }
    } else if let (Ok(map), false) = (&outcome.map, has_own_coordinates) {
        let width = round_to(map.settings.bounds.size()[0], 1e6);
        if optional(&mut options.size, width, |size| form.number("Width", size, 0.001..=1e7, 1.0, " m")) {
            options.cell_size = None;
        }
    }
    if optional(&mut options.cell_size, used.cell_size.unwrap_or(1.0), |size| {
        form.number("Cell size", size, 0.001..=1000.0, 0.01, " m")
    }) {
        options.size = None;
    }
    if !into_open_map || outcome.kind == Kind::Gltf {
        optional(&mut options.axes, used.axes.unwrap_or_default(), |axes| form.choice("Engine", axes, &AXES));
    }
}

fn picture(form: &mut Form, options: &mut Options, used: &Options, kind: Kind) {
    let meaning = if kind == Kind::Mask { Meaning::Obstacles } else { Meaning::Ground };
    let meanings = [(Meaning::Ground, "Heights"), (Meaning::Obstacles, "Obstacles")];
    optional(&mut options.meaning, meaning, |meaning| form.choice("It shows", meaning, &meanings));
    if let (Some(sample_type), Some(order)) = (used.raw_type, used.byte_order) {
        let types = [
            (SampleType::U8, "8-bit"),
            (SampleType::U16, "16-bit"),
            (SampleType::I16, "16-bit, signed"),
            (SampleType::F32, "32-bit float"),
        ];
        optional(&mut options.raw_type, sample_type, |sample_type| form.dropdown("Samples", sample_type, &types));
        let orders = [(ByteOrder::Little, "Little (Windows)"), (ByteOrder::Big, "Big (Mac)")];
        optional(&mut options.byte_order, order, |order| form.choice("Byte order", order, &orders));
        optional(&mut options.raw_width, used.raw_width.unwrap_or(1), |width| {
            form.number("Samples per row", width, 1..=8192, 1.0, "")
        });
    }
    if kind == Kind::Mask {
        options.colors |= !options.materials.is_empty();
        if form.choice("Walls by", &mut options.colors, &[(false, "Brightness"), (true, "Colour")]).changed() {
            options.materials.clear();
        }
        if !options.colors {
            optional(&mut options.threshold, used.threshold.unwrap_or(0.5), |luma| {
                form.slider("Threshold", luma, 0.0..=1.0, "")
            });
            form.switch("Invert", &mut options.invert).on_hover_text("Bright pixels are the walls");
        }
    } else {
        let range = used.height_range.unwrap_or([0.0, 1.0]).map(|height| round_to(height, 100.0));
        if optional(&mut options.height_range, range, |range| {
            form.numbers("Heights", range, &["from", "to"], -1e6..=1e6, 0.5)
        }) {
            options.true_heights = false;
        }
        if form
            .switch("True heights", &mut options.true_heights)
            .on_hover_text("The samples are metres, as in a GeoTIFF")
            .changed()
        {
            options.height_range = None;
        }
        form.switch("Smooth terraces", &mut options.smooth)
            .on_hover_text("Turns the steps of an 8-bit file into slopes");
    }
    form.switch("Flip north-south", &mut options.flip_y).on_hover_text("Unity's .raw files start in the south");
    form.switch("Flip east-west", &mut options.flip_x);
}

fn tiles(form: &mut Form, options: &mut Options, outcome: &Outcome) {
    let used = &outcome.report.used;
    if outcome.kind == Kind::Ldtk {
        let label = |name: &String| {
            name.split_once('/').map_or_else(|| format!("{name}: all levels"), |(_, level)| level.to_owned())
        };
        let levels: Vec<_> = outcome.choices.iter().map(|name| (name.clone(), label(name))).collect();
        let mut level = used.level.clone();
        if optional(&mut level, String::new(), |level| form.dropdown("Level", level, &levels)) {
            options.level = level;
        }
    }
    let label = if outcome.kind == Kind::Vtt { "Cells per square" } else { "Cells per tile" };
    optional(&mut options.cells_per_tile, used.cells_per_tile.unwrap_or(1), |cells| {
        form.slider_within(label, cells, 1..=16, 1..=64, "")
    });
    let mut has_picture = !options.no_picture;
    form.switch("Ground picture", &mut has_picture).on_hover_text("Draw the level's own art on the ground");
    options.no_picture = !has_picture;
}

fn meshes(form: &mut Form, options: &mut Options, used: &Options) {
    let mut is_cut = options.cut_height.is_some();
    if form.choice("Drop what is", &mut is_cut, &[(false, "Walked under"), (true, "Above a height")]).changed() {
        options.cut_height = is_cut.then_some(2.0);
    }
    if let Some(height) = &mut options.cut_height {
        form.number("Cut height", height, -1e6..=1e6, 0.05, " m");
    }
    optional(&mut options.max_slope, used.max_slope.unwrap_or_default(), |slope| {
        form.slider("Steepest ground", slope, 0.0..=89.0, "°")
    });
    let mut skipped = options.skip.join(", ");
    if form.text("Skip nodes", &mut skipped).on_hover_text("Parts of names, with commas between them").changed() {
        options.skip = skipped.split(',').map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned).collect();
    }
}

fn table(form: &mut Form, options: &mut Options, outcome: &Outcome) {
    let none = ("none".to_owned(), "No column".to_owned());
    let columns: Vec<_> = [none.clone()]
        .into_iter()
        .chain(outcome.choices.iter().map(|name| (name.clone(), format!("Column {name}"))))
        .collect();
    let labels: [&str; TABLE_FIELDS.len()] =
        ["X", "Z (or Y in 2D)", "Radius", "Name", "Team", "Type", "Facing", "Cone", "Eye height"];
    for (field, label) in TABLE_FIELDS.into_iter().zip(labels) {
        let known = options.columns.iter().chain(&outcome.report.used.columns).find(|(known, _)| known == field);
        let mut column = known.unwrap_or(&(String::new(), none.0.clone())).1.clone();
        if form.dropdown(label, &mut column, &columns).changed() {
            set(&mut options.columns, field, column);
        }
    }
    if optional(&mut options.radius, 0.0, |radius| form.number("Missing radius", radius, 0.0..=1e6, 0.2, " m")) {
        options.radius.take_if(|radius| *radius == 0.0);
    }
}

fn set<T>(pairs: &mut Vec<(String, T)>, key: &str, value: T) {
    pairs.retain(|(known, _)| known != key);
    pairs.push((key.to_owned(), value));
}

fn parts(ui: &mut Ui, options: &mut Options, outcome: &Outcome, map: &Map) {
    let own: &[(Becomes, &str)] = match outcome.kind {
        Kind::Tiled => &[(Becomes::Auto, "As marked")],
        Kind::Gltf => &[(Becomes::Auto, "By shape"), (Becomes::Ground, "Ground")],
        _ => &[],
    };
    let materials =
        map.catalog.materials.iter().map(|material| (Becomes::Material(material.name.clone()), material.name.as_str()));
    let common: Vec<_> =
        [(Becomes::Nothing, "Nothing")].into_iter().chain(own.iter().cloned()).chain(materials).collect();
    ui.add_space(6.0);
    theme::heading(ui, "What each part becomes");
    let parts = &outcome.report.parts;
    let list = egui::ScrollArea::vertical().id_salt("parts").max_height(300.0).min_scrolled_height(300.0);
    list.show_rows(ui, PART_ROW_HEIGHT, parts.len(), |ui, rows| {
        for (index, part) in rows.clone().zip(&parts[rows]) {
            let choices = match &part.becomes {
                _ if part.unit == "light" => vec![(Becomes::Nothing, "Nothing"), (Becomes::Auto, "Revealers")],
                Becomes::Material(name) if common.iter().all(|known| known.1 != name) => {
                    [&common[..], &[(part.becomes.clone(), name.as_str())]].concat()
                }
                _ => common.clone(),
            };
            let mut becomes = part.becomes.clone();
            if ui.push_id(index, |ui| part_row(ui, part, &mut becomes, &choices)).inner.changed() {
                set(&mut options.materials, &part.name, becomes);
            }
        }
    });
}

fn part_row(ui: &mut Ui, part: &Part, becomes: &mut Becomes, choices: &[(Becomes, &str)]) -> Response {
    let row = |ui: &mut Ui| {
        let label_size = egui::vec2(ui.available_width() - 128.0, PART_ROW_HEIGHT);
        ui.allocate_ui_with_layout(label_size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_width(label_size.x);
            if let Some(color) = part.color {
                egui::color_picker::show_color(ui, theme::color(color), egui::vec2(14.0, 14.0));
            }
            // The end of a long path says the most.
            let name = if part.name.len() > 30 { part.name.rsplit('/').next().unwrap_or("") } else { &part.name };
            let label = egui::Label::new(name).truncate().show_tooltip_when_elided(false);
            ui.add(label).on_hover_text(format!("{}\n{}", part.name, part.amount()));
            if ui.available_width() > 44.0 {
                ui.label(egui::RichText::new(part.count.to_string()).small().weak());
            }
        });
        form::dropdown(ui, &part.name, becomes, choices, 122.0)
    };
    ui.horizontal(row).inner
}

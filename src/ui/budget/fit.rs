//! "Fit to budget": the sweep, its plot of cost against error, and the settings that it offers.

use super::plots::figure;
use crate::analysis::budget::{Backends, Report, Sweep, sweep};
use crate::gpu::{Gpu, GpuSight};
use crate::ui::dialogs::{self, Dialog};
use crate::ui::{App, form, theme};
use crate::words::counted;
use anyhow::{Result, ensure};
use eframe::egui::{self, Align2, FontId, Pos2, Rect, Ui, vec2};
use fogwright_runtime::Budget;
use fogwright_runtime::export::{BackendName, NamedBudget};

const MOST_OFFERS: usize = 3;

impl App {
    pub(in crate::ui) fn fit_to_budget(&mut self) -> Result<()> {
        let (map, generation) = (self.editor.map().clone(), self.generation);
        let stated = map.catalog.budget().clone();
        self.preferences.tab = crate::ui::inspector::Tab::Budget;
        ensure!(stated.milliseconds + stated.megabytes > 0.0, "state a limit in the Budget tab first");
        let work = move |progress: &_| {
            let mut backends = Backends::default();
            if map.catalog.budget().backend == BackendName::Gpu {
                let gpu = Gpu::headless()?;
                backends.set_gpu(move || GpuSight::new(&gpu));
            }
            backends.prepare(&map, progress)?;
            sweep(&map, &backends, progress)
        };
        // The canvas would take time from what is being measured.
        self.clock.is_playing = false;
        self.long_jobs.add("Trying the levers", work, move |app, sweep| {
            if app.generation == generation {
                app.dialogs.push(Box::new(Fit { chosen: sweep.offers().first().copied().cloned(), sweep, stated }));
            }
            Ok(())
        });
        Ok(())
    }
}

struct Fit {
    sweep: Sweep,
    stated: NamedBudget,
    chosen: Option<Report>,
}

impl Dialog for Fit {
    fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        ui.set_width(560.0);
        ui.heading(format!("Fit to “{}”", self.stated.name));
        let (tried, fitting) = (self.sweep.tried.len(), self.sweep.tried.iter().filter(|report| report.fits()).count());
        ui.label(match fitting {
            0 => format!("None of the {tried} settings that were tried fits on this machine. Click any to choose it."),
            _ => format!(
                "{fitting} of the {tried} settings that were tried fit on this machine. Click any to choose it."
            ),
        });
        self.plot(ui);
        ui.spacing_mut().item_spacing.y = 9.0;
        let offers: Vec<Report> = self.sweep.offers().into_iter().take(MOST_OFFERS).cloned().collect();
        let other = self.chosen.clone().filter(|chosen| !offers.contains(chosen));
        for report in offers.into_iter().chain(other) {
            if ui.radio(self.chosen.as_ref() == Some(&report), describe(&report)).clicked() {
                self.chosen = Some(report);
            }
        }
        let (applies, cancelled) = dialogs::buttons(ui, |ui| {
            (
                ui.add_enabled(self.chosen.is_some(), theme::primary("Use these settings")).clicked(),
                ui.button("Cancel").clicked(),
            )
        });
        if let Some(Report { budget: chosen, .. }) = self.chosen.as_ref().filter(|_| applies) {
            app.edit("Fit to budget", |map| {
                let budgets = &mut map.catalog_mut().presets.budgets;
                if let Some(named) = budgets.iter_mut().find(|named| named.name == chosen.name) {
                    (named.budget, named.backend) = (chosen.budget, chosen.backend);
                }
            });
        }
        !applies && !cancelled
    }
}

impl Fit {
    /// Both axes follow the square root, which spreads out the small values that matter and still has a zero.
    fn plot(&mut self, ui: &mut Ui) {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 280.0));
        let response = form::surface(ui, whole, "Cost against error");
        let frame = Rect::from_min_max(whole.min + vec2(52.0, 22.0), whole.max - vec2(20.0, 38.0));
        let values = |report: &Report| [report.bill.tick.p99, 100.0 * report.price.wrong_share];
        let most = self
            .sweep
            .tried
            .iter()
            .map(values)
            .fold([1e-6, 0.01], |most, own| [0, 1].map(|axis| own[axis].max(most[axis])));
        let place = |[time, error]: [f64; 2]| {
            frame.lerp_inside(vec2((time / most[0]).sqrt() as f32, 1.0 - (error / most[1]).sqrt() as f32))
        };
        let (painter, visuals) = (ui.painter_at(whole), ui.visuals().clone());
        let text = |at: Pos2, anchor, text: &str| {
            _ = painter.text(at, anchor, text, FontId::proportional(11.5), visuals.weak_text_color())
        };
        painter.rect_filled(frame.expand(6.0), 4.0, visuals.extreme_bg_color);
        for share in [0.0, 0.0625, 0.25, 0.5625, 1.0] {
            let (at, line) = (place(most.map(|most| most * share)), visuals.widgets.noninteractive.bg_stroke);
            painter.vline(at.x, frame.y_range(), line);
            painter.hline(frame.x_range(), at.y, line);
            text(Pos2::new(at.x, frame.bottom() + 8.0), Align2::CENTER_TOP, &figure(most[0] * share));
            text(Pos2::new(frame.left() - 10.0, at.y), Align2::RIGHT_CENTER, &figure(most[1] * share));
        }
        text(whole.left_top(), Align2::LEFT_TOP, "Wrong cells, %");
        text(
            Pos2::new(frame.center().x, whole.bottom()),
            Align2::CENTER_BOTTOM,
            "Milliseconds a tick, 99th percentile",
        );
        if self.stated.milliseconds > 0.0 && self.stated.milliseconds <= most[0] {
            let x = place([self.stated.milliseconds, 0.0]).x;
            painter.vline(x, frame.y_range(), (1.5, theme::BAD));
            text(Pos2::new(x + 5.0, frame.top()), Align2::LEFT_TOP, "Limit");
        }
        for report in &self.sweep.tried {
            let color = if report.fits() { theme::GOOD } else { visuals.weak_text_color() };
            painter.circle_filled(place(values(report)), 3.5, color);
        }
        self.chosen
            .iter()
            .for_each(|chosen| _ = painter.circle_stroke(place(values(chosen)), 7.0, (2.0, visuals.text_color())));

        let Some(pointer) = response.hover_pos() else { return };
        let distance = |report: &&Report| place(values(report)).distance(pointer) as u32;
        if let Some(nearest) = self.sweep.tried.iter().min_by_key(distance).filter(|nearest| distance(nearest) < 14)
            && response.on_hover_text_at_pointer(describe(nearest)).clicked()
        {
            self.chosen = Some(nearest.clone());
        }
    }
}

fn describe(Report { budget: named, bill, price }: &Report) -> egui::WidgetText {
    let Budget { fog_scale, update_interval, move_threshold, revealers_per_tick, cache_megabytes } = named.budget;
    let levers = [
        (true, if fog_scale == 1 { "Full resolution".to_owned() } else { format!("1/{fog_scale} resolution") }),
        (update_interval > 1, format!("every {update_interval} ticks")),
        (move_threshold > 0, format!("after a move of {}", counted(move_threshold, "cell"))),
        (revealers_per_tick > 0, format!("{} a tick", counted(revealers_per_tick, "revealer"))),
        (cache_megabytes != Budget::default().cache_megabytes, format!("{cache_megabytes} MB of cache")),
        (
            named.backend != BackendName::Cpu,
            format!("on the {}", if named.backend == BackendName::Gpu { "GPU" } else { "table" }),
        ),
    ];
    let levers: Vec<String> = levers.into_iter().filter_map(|(is_set, text)| is_set.then_some(text)).collect();
    let [time, memory, wrong] = [bill.tick.p99, bill.megabytes, 100.0 * price.wrong_share].map(figure);
    let delay = price.worst_delay_seconds;
    format!(
        "{}\n{time} ms and {memory} MB, for {wrong}% of cells wrong and up to {delay:.2} s of delay",
        levers.join(", ")
    )
    .into()
}

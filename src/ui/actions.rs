//! What each command does, and whether it can.

use super::commands::Command;
use super::file_dialog::Request;
use super::inspector::{PICTURE_ENDINGS, Tab};
use super::{App, about, key_sheet, new_map, palette};
use crate::edit::Tool;
use crate::gpu::CameraKind;
use crate::play::Input;
use crate::{files, import};
use anyhow::Result;
use eframe::egui;
use glam::DVec2;

impl App {
    pub(super) fn is_enabled(&self, command: Command) -> bool {
        let editor = &self.editor;
        let has_selection = !editor.selection.is_empty() || editor.region.is_some();
        match command {
            Command::Undo => editor.document.done().len() > 0 || editor.document.base() != editor.map(),
            Command::Redo => editor.document.undone().len() > 0,
            Command::Cut | Command::Copy | Command::Delete | Command::Duplicate | Command::Turn(_) => has_selection,
            Command::Nudge(..) => !editor.selection.is_empty(),
            Command::Paste => editor.can_paste(),
            Command::ImportAgain => !editor.map().catalog.sources.is_empty(),
            Command::SaveHeat(_) => editor.play.agents().heat().is_some(),
            _ => true,
        }
    }

    /// `None` for a command that is no switch.
    pub(super) fn is_on(&self, command: Command) -> Option<bool> {
        let preferences = &self.preferences;
        Some(match command {
            Command::Tool(tool) => self.editor.tool() == tool,
            Command::ShowFog => self.canvas.shows_fog,
            Command::GameCamera => preferences.camera.kind == CameraKind::Game,
            Command::ShowGrid => preferences.guides.grid,
            Command::ShowContours => preferences.guides.contours,
            Command::ShowHillshade => preferences.guides.hillshade,
            Command::ShowRanges => preferences.ranges,
            Command::ThinFog => preferences.thins_fog,
            Command::ShowMinimap => preferences.minimap,
            Command::LightTheme => preferences.light_theme,
            Command::ShowHeat => self.editor.map().catalog.heat.display != crate::map::HeatDisplay::Off,
            Command::Crouched => self.editor.play.crouched_targets(),
            _ => return None,
        })
    }

    pub(super) fn run(&mut self, ctx: &egui::Context, command: Command) -> Result<()> {
        if !self.is_enabled(command) && command != Command::Undo {
            return Ok(());
        }
        if matches!(
            command,
            Command::Cut | Command::Delete | Command::Duplicate | Command::Nudge(..) | Command::New | Command::Open
        ) {
            self.finish_edits()?;
        }
        let (editor, preferences) = (&mut self.editor, &mut self.preferences);
        match command {
            Command::New => self.dialogs.push(Box::new(new_map::NewMap::default())),
            Command::Open => {
                self.ask_for_path(Request::open("Open a map, an export or a level", &import::ENDINGS), |app, path| {
                    app.open_path(path);
                    Ok(())
                })
            }
            Command::Import => self.ask_to_import(),
            Command::Trace => {
                self.ask_for_path(Request::open("Choose a picture to trace over", &PICTURE_ENDINGS), |app, path| {
                    app.trace_over(&path);
                    Ok(())
                })
            }
            Command::ImportAgain => self.import_again()?,
            Command::Save | Command::SaveAs => self.save(command == Command::SaveAs, Box::new(|_| Ok(())))?,
            Command::Export => self.dialogs.push(Box::new(super::export_dialog::ExportDialog::default())),
            Command::ExportAgain => self.export_now(),
            Command::SavePicture => self.save_picture()?,
            Command::Quit => self.quit(),
            Command::Undo => editor.undo(),
            Command::Redo => editor.redo(),
            Command::Cut | Command::Copy => {
                editor.copy()?;
                // The system reports a paste only while its own clipboard holds something.
                ctx.copy_text("Part of a Fogwright map".to_owned());
                if command == Command::Cut {
                    editor.delete()?;
                }
            }
            Command::Paste => editor.paste()?,
            Command::Duplicate if editor.region.is_some() => editor.copy().and_then(|()| editor.paste())?,
            Command::Duplicate => editor.duplicate()?,
            Command::Delete => editor.delete()?,
            Command::SelectAll if editor.tool() == Tool::Region => editor.region = Some(editor.map().settings.rect()),
            Command::SelectAll => editor.select_all(),
            Command::Confirm => editor.end_gesture()?,
            Command::Escape => editor.escape()?,
            Command::Turn(turn) => editor.turn(turn)?,
            Command::Nudge(x, y) => editor.nudge(DVec2::new(x.into(), y.into()))?,
            Command::Tool(Tool::Measure) => self.open_analysis(super::analyse::Page::Probe)?,
            Command::Analyse(page) => self.open_analysis(page)?,
            Command::Tool(tool) => {
                preferences.tab = Tab::Edit;
                self.clock.is_playing |= tool == Tool::Walk;
                editor.set_tool(tool)?;
            }
            Command::LargerBrush(larger) => editor.options.resize_brush(editor.tool(), larger),
            Command::StrongerBrush(stronger) => {
                editor.options.strength = (editor.options.strength + if stronger { 0.1 } else { -0.1 }).clamp(0.02, 1.0)
            }
            Command::Fit => self.canvas.wants_fit = true,
            Command::ZoomIn(closer) => preferences.camera.zoom(
                editor.map(),
                self.canvas.size(),
                self.canvas.size() / 2.0,
                if closer { 1.4 } else { 1.0 / 1.4 },
            ),
            Command::ShowFog => self.canvas.shows_fog ^= true,
            Command::GameCamera => {
                preferences.camera.kind =
                    if preferences.camera.kind == CameraKind::Top { CameraKind::Game } else { CameraKind::Top }
            }
            Command::ShowGrid => preferences.guides.grid ^= true,
            Command::ShowContours => preferences.guides.contours ^= true,
            Command::ShowHillshade => preferences.guides.hillshade ^= true,
            Command::ShowRanges => preferences.ranges ^= true,
            Command::ThinFog => preferences.thins_fog ^= true,
            Command::ShowMinimap => preferences.minimap ^= true,
            Command::LightTheme => preferences.light_theme ^= true,
            Command::Play => self.clock.is_playing ^= true,
            Command::Restart => editor.play.restart(),
            Command::ResetExplored => editor.play.input(Input::ResetExplored),
            Command::Crouched => editor.play.set_crouched_targets(!editor.play.crouched_targets()),
            Command::NextTeam => {
                let next = self.viewed_team().map_or(0, |team| team + 1);
                self.canvas.team = self.editor.map().catalog.teams.get(next).map(|team| team.id);
            }
            Command::LoadTracks => self.load_tracks(false),
            Command::ShowHeat => self.switch_heat(),
            Command::SaveHeat(ending) => self.save_heat(ending)?,
            Command::FitToBudget => self.fit_to_budget()?,
            Command::Palette => self.dialogs.push(Box::new(palette::Palette::default())),
            Command::Shortcuts => self.dialogs.push(Box::new(key_sheet::Sheet::default())),
            Command::About => self.dialogs.push(Box::new(about::About)),
            Command::FirstSteps => (preferences.first_steps, preferences.tab) = (Default::default(), Tab::Edit),
        }
        Ok(())
    }

    /// The picture is of the moment when it was asked for.
    fn save_picture(&mut self) -> Result<()> {
        let picture = self.canvas_picture()?;
        let request = Request::save("Save the picture", &self.editor.document.name(), "png");
        self.save_file(request, |path, _| files::replace_with_png(path, picture));
        Ok(())
    }
}

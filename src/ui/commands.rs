//! The one table of commands, behind the menus, the keys, the toolbars, the palette and the shortcut sheet.

use super::analyse::Page;
use crate::edit::{Tool, Turn};
use lucide_icons::Icon;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Import,
    ImportAgain,
    Trace,
    Save,
    SaveAs,
    Export,
    ExportAgain,
    SavePicture,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Confirm,
    Escape,
    Turn(Turn),
    Nudge(i8, i8),
    Tool(Tool),
    LargerBrush(bool),
    StrongerBrush(bool),
    Fit,
    ZoomIn(bool),
    ShowFog,
    ThinFog,
    GameCamera,
    ShowGrid,
    ShowContours,
    ShowHillshade,
    ShowRanges,
    ShowMinimap,
    LightTheme,
    Play,
    Restart,
    ResetExplored,
    Crouched,
    NextTeam,
    LoadTracks,
    ShowHeat,
    /// With the file's ending.
    SaveHeat(&'static str),
    FitToBudget,
    Analyse(Page),
    Palette,
    Shortcuts,
    FirstSteps,
    About,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Tools,
    View,
    Play,
    Analyse,
    Help,
}

impl Menu {
    pub const ALL: [Self; 7] = [Self::File, Self::Edit, Self::Tools, Self::View, Self::Play, Self::Analyse, Self::Help];
}

pub struct Entry {
    pub command: Command,
    /// The user's own keys are kept under this name too.
    pub label: &'static str,
    pub icon: Icon,
    /// The default shortcuts. Ctrl stands for Cmd on macOS.
    pub keys: &'static [&'static str],
}

const fn entry(command: Command, label: &'static str, icon: Icon, keys: &'static [&'static str]) -> Entry {
    Entry { command, label, icon, keys }
}

/// Groups of commands. A menu draws a line between its groups, and one without a menu is for the keys alone.
#[rustfmt::skip]
pub const TABLE: &[(Option<Menu>, &[Entry])] = &[
    (Some(Menu::File), &[
        entry(Command::New, "New…", Icon::FilePlus, &["Ctrl+N"]),
        entry(Command::Open, "Open…", Icon::FolderOpen, &["Ctrl+O"]),
    ]),
    (Some(Menu::File), &[
        entry(Command::Import, "Import…", Icon::Import, &["Ctrl+I"]),
        entry(Command::ImportAgain, "Import again", Icon::RefreshCw, &["Ctrl+Shift+I"]),
        entry(Command::Trace, "Trace over a picture…", Icon::Image, &[]),
    ]),
    (Some(Menu::File), &[
        entry(Command::Save, "Save", Icon::Save, &["Ctrl+S"]),
        entry(Command::SaveAs, "Save as…", Icon::SavePlus, &["Ctrl+Shift+S"]),
        entry(Command::Export, "Export…", Icon::Upload, &["Ctrl+E"]),
        entry(Command::ExportAgain, "Export again", Icon::RefreshCw, &["Ctrl+Shift+E"]),
        entry(Command::SavePicture, "Save picture…", Icon::Camera, &["F12"]),
    ]),
    (Some(Menu::File), &[entry(Command::Quit, "Quit", Icon::LogOut, &["Ctrl+Q"])]),
    (Some(Menu::Edit), &[
        entry(Command::Undo, "Undo", Icon::Undo2, &["Ctrl+Z"]),
        entry(Command::Redo, "Redo", Icon::Redo2, &["Ctrl+Shift+Z", "Ctrl+Y"]),
    ]),
    (Some(Menu::Edit), &[
        entry(Command::Cut, "Cut", Icon::Scissors, &["Ctrl+X"]),
        entry(Command::Copy, "Copy", Icon::Copy, &["Ctrl+C"]),
        entry(Command::Paste, "Paste", Icon::ClipboardPaste, &["Ctrl+V"]),
        entry(Command::Duplicate, "Duplicate", Icon::CopyPlus, &["Ctrl+D"]),
        entry(Command::Delete, "Delete", Icon::Trash2, &["Delete", "Backspace"]),
        entry(Command::SelectAll, "Select all", Icon::SquareDashedMousePointer, &["Ctrl+A"]),
    ]),
    (Some(Menu::Edit), &[
        entry(Command::Turn(Turn::FlipEastWest), "Flip east to west", Icon::FlipHorizontal2, &["X"]),
        entry(Command::Turn(Turn::FlipNorthSouth), "Flip north to south", Icon::FlipVertical2, &["Y"]),
        entry(Command::Turn(Turn::Clockwise), "Rotate clockwise", Icon::RotateCw, &["Z"]),
    ]),
    (Some(Menu::Tools), &[
        entry(Command::Tool(Tool::Select), "Select", Icon::MousePointer2, &["V"]),
        entry(Command::Tool(Tool::Region), "Region", Icon::SquareDashed, &["Q"]),
    ]),
    (Some(Menu::Tools), &[
        entry(Command::Tool(Tool::Brush), "Obstacle brush", Icon::Brush, &["B"]),
        entry(Command::Tool(Tool::Eraser), "Eraser", Icon::Eraser, &["E"]),
        entry(Command::Tool(Tool::Fill), "Fill", Icon::PaintBucket, &["F"]),
        entry(Command::Tool(Tool::Shape), "Line, rectangle or ellipse", Icon::Shapes, &["U"]),
        entry(Command::Tool(Tool::Polygon), "Polygon or path", Icon::Pentagon, &["P"]),
    ]),
    (Some(Menu::Tools), &[
        entry(Command::Tool(Tool::Sculpt), "Sculpt ground", Icon::Mountain, &["R"]),
        entry(Command::Tool(Tool::SetHeight), "Set height", Icon::ArrowUpToLine, &["H"]),
        entry(Command::Tool(Tool::Ramp), "Ramp", Icon::TriangleRight, &["S"]),
    ]),
    (Some(Menu::Tools), &[
        entry(Command::Tool(Tool::Revealer), "Place revealer", Icon::Eye, &["I"]),
        entry(Command::Tool(Tool::Hider), "Place hider or building", Icon::Ghost, &["J"]),
        entry(Command::Tool(Tool::Door), "Place door or rock", Icon::DoorClosed, &["D"]),
        entry(Command::Tool(Tool::Smoke), "Place smoke", Icon::Cloud, &["K"]),
        entry(Command::Tool(Tool::Area), "Place always-visible area", Icon::ScanEye, &["A"]),
        entry(Command::Tool(Tool::Site), "Place crowd site", Icon::Store, &["Shift+A"]),
        entry(Command::Tool(Tool::Patrol), "Draw patrol", Icon::Route, &["T"]),
    ]),
    (Some(Menu::Tools), &[
        entry(Command::Tool(Tool::Walk), "Walk and try doors", Icon::Footprints, &["W"]),
        entry(Command::Tool(Tool::Measure), "Measure and probe sight", Icon::Ruler, &["M"]),
    ]),
    (Some(Menu::View), &[
        entry(Command::Fit, "Fit the map", Icon::Maximize, &["Ctrl+0"]),
        entry(Command::ZoomIn(true), "Zoom in", Icon::ZoomIn, &["Ctrl+Equals", "Ctrl+Plus"]),
        entry(Command::ZoomIn(false), "Zoom out", Icon::ZoomOut, &["Ctrl+Minus"]),
        entry(Command::GameCamera, "Game camera", Icon::Video, &["C"]),
    ]),
    (Some(Menu::View), &[
        entry(Command::ShowFog, "Fog", Icon::CloudFog, &["O"]),
        entry(Command::ThinFog, "Thin the fog while editing", Icon::Blend, &["Shift+O"]),
        entry(Command::ShowRanges, "Ranges and patrols", Icon::Radar, &["Ctrl+R"]),
        entry(Command::ShowGrid, "Grid", Icon::Grid3x3, &["Ctrl+G"]),
        entry(Command::ShowContours, "Contours", Icon::Fingerprint, &[]),
        entry(Command::ShowHillshade, "Hillshade", Icon::MountainSnow, &[]),
    ]),
    (Some(Menu::View), &[
        entry(Command::ShowMinimap, "Minimap", Icon::Map, &[]),
        entry(Command::LightTheme, "Light theme", Icon::Sun, &[]),
    ]),
    (Some(Menu::Play), &[
        entry(Command::Play, "Play or pause", Icon::Play, &["Ctrl+P"]),
        entry(Command::Restart, "Restart", Icon::SkipBack, &["Home"]),
        entry(Command::ResetExplored, "Reset explored", Icon::RotateCcw, &["Ctrl+Shift+R"]),
        entry(Command::Crouched, "Crouched targets", Icon::ArrowDownToLine, &["N"]),
        entry(Command::NextTeam, "View as the next team", Icon::Users, &["G"]),
    ]),
    (Some(Menu::Play), &[
        entry(Command::LoadTracks, "Load recorded tracks…", Icon::Waypoints, &[]),
        entry(Command::ShowHeat, "Heat map", Icon::Flame, &["Shift+H"]),
        entry(Command::SaveHeat("csv"), "Save the heat map as CSV…", Icon::Sheet, &[]),
        entry(Command::SaveHeat("png"), "Save the heat map as PNG…", Icon::Image, &[]),
        entry(Command::FitToBudget, "Fit the fog to its budget…", Icon::Gauge, &[]),
    ]),
    (Some(Menu::Analyse), &[
        entry(Command::Analyse(Page::Problems), "Problems and pinned checks", Icon::ListChecks, &["F8"]),
        entry(Command::Analyse(Page::Probe), "Why is this seen or hidden?", Icon::Ruler, &[]),
        entry(Command::Analyse(Page::SeenFrom), "Seen from where?", Icon::Crosshair, &[]),
        entry(Command::Analyse(Page::Exposure), "Exposure", Icon::Sun, &[]),
        entry(Command::Analyse(Page::BestSpots), "Best spots", Icon::MapPin, &[]),
        entry(Command::Analyse(Page::Patrols), "Watched time and blind spots", Icon::Timer, &[]),
        entry(Command::Analyse(Page::Route), "Where a route is seen", Icon::Route, &[]),
        entry(Command::Analyse(Page::Fairness), "Fairness", Icon::Scale, &[]),
        entry(Command::Analyse(Page::Rules), "Compare rules", Icon::GitCompare, &[]),
    ]),
    (Some(Menu::Help), &[
        entry(Command::Palette, "Command palette", Icon::Search, &["Ctrl+Shift+P"]),
        entry(Command::Shortcuts, "Keyboard shortcuts", Icon::Keyboard, &["F1"]),
        entry(Command::FirstSteps, "First steps", Icon::ListTodo, &[]),
        entry(Command::About, "About Fogwright", Icon::Info, &[]),
    ]),
    (None, &[
        entry(Command::LargerBrush(false), "Smaller brush", Icon::CircleMinus, &["OpenBracket"]),
        entry(Command::LargerBrush(true), "Larger brush", Icon::CirclePlus, &["CloseBracket"]),
        entry(Command::StrongerBrush(false), "Less strength", Icon::Minus, &["Minus"]),
        entry(Command::StrongerBrush(true), "More strength", Icon::Plus, &["Equals", "Plus"]),
        entry(Command::Nudge(-1, 0), "Nudge west", Icon::ArrowLeft, &["Shift+Left"]),
        entry(Command::Nudge(1, 0), "Nudge east", Icon::ArrowRight, &["Shift+Right"]),
        entry(Command::Nudge(0, -1), "Nudge north", Icon::ArrowUp, &["Shift+Up"]),
        entry(Command::Nudge(0, 1), "Nudge south", Icon::ArrowDown, &["Shift+Down"]),
        entry(Command::Confirm, "End the polygon, patrol or paste", Icon::Check, &["Enter"]),
        entry(Command::Escape, "Cancel the drag, tool or selection", Icon::X, &["Escape"]),
    ]),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    TABLE.iter().flat_map(|(_, group)| *group)
}

pub fn groups_of(menu: Menu) -> impl Iterator<Item = &'static [Entry]> {
    TABLE.iter().filter(move |(owner, _)| *owner == Some(menu)).map(|&(_, group)| group)
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.command == self).expect("every command is in the table")
    }

    /// Whether holding its key runs it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Undo | Self::Redo | Self::Nudge(..) | Self::LargerBrush(_) | Self::StrongerBrush(_) | Self::ZoomIn(_)
        )
    }
}

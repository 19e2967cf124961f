use super::{LONGEST_SECONDS, Summary, ensure_distinct, open, team_named, within};
use crate::import::tracks::{self, Choices, Unclear};
use crate::map::{Combine, MAX_AGENTS, Map, PlacedTracks, Settings, round_to};
use crate::play::{Play, tick_at};
use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

const USUAL_SECONDS: f64 = 60.0;
const USUAL_AGENTS: u32 = 200;
/// Along the longer side of a map that is made to fit some tracks.
const MOST_FITTED_CELLS: f64 = 256.0;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Counted {
    All,
    /// Those that an enemy sees
    Seen,
    /// Those that no enemy sees
    Unseen,
}

#[derive(clap::Args)]
pub struct Heat {
    /// A map or an export [default: open ground that fits the tracks]
    #[arg(required_unless_present = "tracks")]
    file: Option<PathBuf>,
    /// X,Y,Heat for each cell, in world units; or a picture, if it ends in .png
    #[arg(short, long, value_name = "HEAT.csv")]
    output: PathBuf,
    /// Replay the tracks in this table, in place of the map's crowd and tracks
    #[arg(long, value_name = "TABLE")]
    tracks: Option<PathBuf>,
    /// The size of the crowd [default: the map's; 200 if it has neither a crowd nor tracks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_AGENTS)))]
    agents: Option<u32>,
    /// How long to play [default: as long as the tracks, or else 60]
    #[arg(long, value_name = "S", value_parser = within(0.0..=LONGEST_SECONDS))]
    seconds: Option<f64>,
    /// [default: the map's]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The standard deviation of an agent's heat [default: the map's]
    #[arg(long, value_parser = within(1e-6..=1e9))]
    radius: Option<f64>,
    /// The heat right under one agent [default: the map's]
    #[arg(long, value_parser = within(0.0..=1e6))]
    intensity: Option<f64>,
    /// Take the strongest agent's heat at each cell, not the sum
    #[arg(long)]
    peak: bool,
    /// Write the decaying heat of the last moment, not the average over the run
    #[arg(long)]
    live: bool,
    /// Count only this team's agents
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// Which agents to count
    #[arg(long, default_value = "all")]
    count: Counted,
    #[command(flatten, next_help_heading = "Reading the tracks")]
    table: TableOptions,
}

#[derive(clap::Args)]
#[group(requires = "tracks")]
struct TableOptions {
    /// A column is a heading, or a number from 1
    #[arg(long, value_name = "COLUMN")]
    x_column: Option<String>,
    /// The one along the world's z
    #[arg(long, value_name = "COLUMN")]
    y_column: Option<String>,
    /// The one that tells agents apart, or "none"
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The time or the frame, or "none"
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<String>,
    /// The team, or "none"
    #[arg(long, value_name = "COLUMN")]
    team_column: Option<String>,
    /// Units of the time column in a second [default: 30 for frames, 1 for seconds, 1000 for ms]
    #[arg(long, visible_alias = "fps", value_parser = within(1e-9..=1e12))]
    rate: Option<f64>,
    /// World units for each of the table's
    #[arg(long, value_parser = within(1e-9..=1e9))]
    scale: Option<f64>,
    /// Move and scale the tracks to fill the map
    #[arg(long, requires = "file", conflicts_with = "scale")]
    fit: bool,
}

impl Heat {
    pub(super) fn run(self) -> Result<Summary> {
        self.file.iter().chain(&self.tracks).try_for_each(|input| ensure_distinct(input, &self.output))?;
        let map = self.map()?;
        let (catalog, bounds) = (&map.catalog, map.settings.bounds);
        let seconds = self.seconds.or(catalog.tracks.as_ref().map(PlacedTracks::seconds)).unwrap_or(USUAL_SECONDS);
        ensure!(
            seconds <= LONGEST_SECONDS,
            "the tracks last {seconds:.0} s, past the limit of {LONGEST_SECONDS}; pass --rate if their time is in another unit, or --seconds"
        );
        if catalog.tracks.as_ref().is_some_and(|tracks| tracks.share_on(&map.settings) < 0.5) {
            eprintln!("fogwright: warning: most of the tracks lie off the map; --fit or --scale would move them");
        }

        let mut play = Play::new(&map)?;
        play.most_heat_samples = usize::MAX;
        play.seek(tick_at(seconds));
        play.update(&map, None, Duration::MAX)?;
        let crowd = play.agents().crowd().map_or(0, |crowd| crowd.agents.len());
        ensure!(crowd == catalog.crowd.agents as usize, "the map has no ground that an agent can stand on");
        let grid =
            play.agents().heat().context("there is nothing to give heat: no agent, no track and no attractor")?;
        let grid = grid.read(catalog.heat.intensity);
        grid.save(&self.output, &map.settings, &catalog.heat)?;

        let recording = catalog.tracks.as_ref().map(|tracks| &tracks.recording);
        let agents = crowd + recording.map_or(0, |recording| recording.agents());
        let points = crowd * (play.tick() as usize + 1) + recording.map_or(0, |recording| recording.points().len());
        let (columns, rows, highest) = (bounds.columns, bounds.rows, grid.highest());
        Ok(Summary::new(
            format!(
                "Wrote {}: {columns} x {rows} cells, {agents} agents, {points} points, {seconds:.1} s; the highest heat is {highest}",
                self.output.display()
            ),
            json!({
                "output": self.output.to_string_lossy(), "columns": columns, "rows": rows, "cell_size": bounds.cell_size,
                "agents": agents, "points": points, "seconds": seconds, "radius": catalog.heat.measure.radius, "highest": highest,
            }),
        ))
    }

    /// The map with the options written into it.
    fn map(&self) -> Result<Map> {
        let read = |path: &Path| self.table.read(path).with_context(|| format!("cannot read {}", path.display()));
        let mut tracks = self.tracks.as_deref().map(read).transpose()?;
        let mut map = match (&self.file, &tracks) {
            (Some(file), _) => open(file)?,
            (None, tracks) => map_around(tracks.as_ref().context("name a map, or tracks")?)?,
        };
        tracks.iter_mut().filter(|_| self.table.fit).for_each(|tracks| tracks.fit(&map.settings));
        let team = team_named(&map, self.team.as_deref())?.map(|team| map.catalog.teams[team].id);
        let own_agents = if map.has_agents() { map.catalog.crowd.agents } else { USUAL_AGENTS };
        let catalog = map.catalog_mut();
        catalog.crowd.agents = self.agents.unwrap_or(if tracks.is_some() { 0 } else { own_agents });
        catalog.crowd.seed = self.seed.unwrap_or(catalog.crowd.seed);
        catalog.tracks = tracks.or(catalog.tracks.take());
        catalog.heat.intensity = self.intensity.unwrap_or(catalog.heat.intensity);
        let measure = &mut catalog.heat.measure;
        measure.radius = self.radius.unwrap_or(measure.radius);
        measure.combine = if self.peak { Combine::Peak } else { Combine::Density };
        (measure.accumulated, measure.team) = (!self.live, team);
        measure.seen_by_enemy = (self.count != Counted::All).then_some(self.count == Counted::Seen);
        if self.count == Counted::All {
            // The fog makes no difference then, and would be most of the work.
            catalog.crowd.revealer_type = None;
            map.ids_where(|object| object.is_unit()).iter().for_each(|unit| _ = map.objects.remove(unit));
        }
        map.validate().map(|()| map)
    }
}

impl TableOptions {
    fn read(&self, path: &Path) -> Result<PlacedTracks> {
        let [x, y, id, time, team] =
            [&self.x_column, &self.y_column, &self.id_column, &self.time_column, &self.team_column].map(Clone::clone);
        let choices = Choices { x, y, id, time, team, rate: self.rate };
        let name_options = |error: anyhow::Error| match error.downcast_ref::<Unclear>() {
            Some(unclear) => {
                let options: Vec<_> = unclear.choices.iter().map(|choice| format!("--{choice}-column")).collect();
                anyhow!("{unclear}; pass {} with a heading or a number from 1", options.join(", "))
            }
            None => error,
        };
        let tracks = tracks::from_table("", &tracks::read_table(path)?, &choices).map_err(name_options)?;
        let scale = self.scale.unwrap_or(1.0);
        Ok(PlacedTracks { scale, position: tracks.position * scale, ..tracks })
    }
}

/// Open ground just large enough, on cells of a round size, with the tracks' teams.
fn map_around(tracks: &PlacedTracks) -> Result<Map> {
    let size = tracks.recording.size() * tracks.scale;
    let extent = if size.max_element() > 0.0 { size.max_element() } else { 20.0 };
    let least = (extent / MOST_FITTED_CELLS).max(0.001);
    let round_sizes = [1.0, 2.0, 5.0, 10.0].map(|digit| round_to(digit * 10f64.powf(least.log10().floor()), 1e9));
    let cell_size = round_sizes.into_iter().find(|&size| size >= least).unwrap_or(least);
    let first = ((tracks.position - size / 2.0) / cell_size).floor();
    let cells = ((tracks.position + size / 2.0) / cell_size).floor() + 1.0 - first;
    let mut settings = Settings::new(cells.x as u32, cells.y as u32, cell_size);
    [settings.bounds.min[0], settings.bounds.min[2]] = (first * cell_size).to_array().map(|at| round_to(at, 1e9));
    settings.validate().context("no map fits the tracks; --scale changes their unit")?;
    let mut map = Map::new(settings);
    let catalog = map.catalog_mut();
    // A table in other units than metres would otherwise give specks, or one blur.
    catalog.heat.measure.radius = catalog.heat.measure.radius.min(extent / 6.0).max(2.0 * cell_size);
    if !tracks.recording.teams.is_empty() {
        let teams = crate::map::Id::ascending(tracks.recording.teams.len()).into_iter().zip(&tracks.recording.teams);
        let stock = catalog.teams[0].clone();
        catalog.teams = teams.map(|(id, name)| crate::map::Team { id, name: name.clone(), ..stock.clone() }).collect();
    }
    Ok(map)
}

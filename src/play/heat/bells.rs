//! Sums and maxima of many Gaussian bells over a grid. Positions count samples, with the first at 0.

use glam::Vec2;

/// A bell ends this many deviations out, at 0.1% of its height.
pub const REACH: f32 = 3.75;
/// In a maximum the parts that are cut off do not add up, so there it can end at 0.3%.
pub const PEAK_REACH: f32 = 3.4;

/// Where a bell stands, and its height.
pub type Bell = (Vec2, f32);

/// Draws each bell into a row-major grid, out to `reach` deviations. Its cost follows the bells' area.
pub fn stamp<T>(
    grid: &mut [T],
    [columns, rows]: [usize; 2],
    [deviation, reach]: [f32; 2],
    bells: impl Iterator<Item = Bell>,
    combine: impl Fn(&mut T, f32),
) {
    const LANES: usize = 4;
    let (mut across, mut down) = (Vec::new(), Vec::new());
    for (centre, height) in bells {
        let left = profile(&mut across, centre.x, [deviation, reach], columns);
        let top = profile(&mut down, centre.y, [deviation, reach], rows);
        // Whole vectors leave no slow end to the loop, except at the grid's east end.
        across.resize(across.len().next_multiple_of(LANES), 0.0);
        for (row, weight) in grid[top * columns..].chunks_exact_mut(columns).zip(&down) {
            let weight = weight * height;
            row[left..].iter_mut().zip(&across).for_each(|(value, part)| combine(value, weight * part));
        }
    }
}

/// Fills `weights` with a bell's heights at the samples that it reaches among `count`, and returns the first of those.
fn profile(weights: &mut Vec<f32>, centre: f32, [deviation, reach]: [f32; 2], count: usize) -> usize {
    let first = (((centre - reach * deviation) + 1.0) as usize).min(count);
    let end = (((centre + reach * deviation) + 1.0) as usize).min(count);
    // Each height is the one before it times a ratio, and so is each ratio. That takes three exponentials in all.
    let (rate, offset) = (-0.5 / f64::from(deviation).powi(2), first as f64 - f64::from(centre));
    let (mut height, mut ratio) = ((rate * offset * offset).exp(), (rate * (2.0 * offset + 1.0)).exp());
    let growth = (2.0 * rate).exp();
    weights.clear();
    weights.extend((first..end).map(|_| {
        let this = height as f32;
        (height, ratio) = (height * ratio, ratio * growth);
        this
    }));
    first
}

/// Sums wide bells at a cost that does not follow their area. Each is shared among nine points of a lattice that has two
/// to a deviation, and one blur turns the lattice into the sum.
#[derive(Debug, Clone, Copy)]
pub struct Lattice {
    /// In samples.
    spacing: f32,
    columns: usize,
    rows: usize,
}

impl Lattice {
    const POINTS_A_DEVIATION: f32 = 2.0;
    /// Room for the bells that stand off the grid and reach into it.
    const MARGIN: f32 = REACH * Self::POINTS_A_DEVIATION + 1.5;

    /// `None` for bells so narrow that the lattice would be finer than the grid.
    pub fn new(size: [usize; 2], deviation: f32) -> Option<Self> {
        let spacing = deviation / Self::POINTS_A_DEVIATION;
        let [columns, rows] = size.map(|samples| (samples as f32 / spacing + 2.0 * Self::MARGIN) as usize + 1);
        (spacing >= 1.0).then_some(Self { spacing, columns, rows })
    }

    pub fn points(&self) -> usize {
        self.columns * self.rows
    }

    /// `points` holds the lattice column by column. The shares are a quadratic B-spline's, which keeps a bell's centre
    /// and widens it by the same amount wherever it stands.
    pub fn add(&self, points: &mut [f64], (centre, height): Bell) {
        let at = centre / self.spacing + (Self::MARGIN - 0.5);
        if !(at.x >= 0.0 && at.y >= 0.0 && at.x < (self.columns - 2) as f32 && at.y < (self.rows - 2) as f32) {
            return;
        }
        let first = at.as_ivec2();
        let shares = |part: f32| [0.5 * (1.0 - part) * (1.0 - part), 0.5 + part * (1.0 - part), 0.5 * part * part];
        let [across, down] = (at - first.as_vec2()).to_array().map(shares);
        for (column, weight) in (first.x as usize..).zip(across) {
            let run = &mut points[column * self.rows + first.y as usize..][..3];
            run.iter_mut().zip(down).for_each(|(point, share)| *point += f64::from(height * weight * share));
        }
    }

    /// The sum of the bells at each sample, row by row, times `factor`.
    pub fn sum(&self, points: &[f64], [columns, rows]: [usize; 2], factor: f64) -> Vec<f32> {
        let points: Vec<f32> = points.iter().map(|point| (point * factor) as f32).collect();
        let by_column = self.blur(&points, self.rows, columns);
        let mut by_row = vec![0.0; by_column.len()];
        for (y, row) in by_row.chunks_exact_mut(columns).enumerate() {
            row.iter_mut().zip(by_column.chunks_exact(self.rows)).for_each(|(value, column)| *value = column[y]);
        }
        self.blur(&by_row, columns, rows)
    }

    /// From a line of `length` values for each lattice point along one axis, to one for each of `samples` along it.
    fn blur(&self, lines: &[f32], length: usize, samples: usize) -> Vec<f32> {
        const SHARING_VARIANCE: f32 = 0.25;
        let deviation = (Self::POINTS_A_DEVIATION.powi(2) - SHARING_VARIANCE).sqrt();
        let (mut blurred, mut weights) = (vec![0.0; length * samples], Vec::new());
        for (sample, sums) in blurred.chunks_exact_mut(length).enumerate() {
            let first = profile(
                &mut weights,
                sample as f32 / self.spacing + Self::MARGIN,
                [deviation, REACH],
                lines.len() / length,
            );
            for (line, weight) in lines[first * length..].chunks_exact(length).zip(&weights) {
                let weight = weight * Self::POINTS_A_DEVIATION / deviation;
                sums.iter_mut().zip(line).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        blurred
    }
}

use crate::progress::Progress;
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Tells how far long work has got: on one line in a terminal, and now and then in a log.
pub fn with_progress<T>(name: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (running, ended)) = (&Progress::default(), channel::<()>());
    let (pause, end) = if std::io::stderr().is_terminal() { (150, "\r") } else { (5000, "\n") };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut shown = String::new();
            while ended.recv_timeout(Duration::from_millis(pause)) == Err(RecvTimeoutError::Timeout) {
                let share = Some(100.0 * progress.done()).filter(|&share| share > 0.0);
                shown = format!("{name}{}", share.map_or_else(|| "...".to_owned(), |share| format!(" {share:3.0}%")));
                eprint!("{shown}{end}");
            }
            if end == "\r" {
                eprint!("{:1$}\r", "", shown.len());
            }
        });
        let _running = running;
        work(progress)
    })
}

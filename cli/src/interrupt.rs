//! Handles SIGINT and SIGTERM. They stop the runs, but the results so far are still reported.

use tokio::sync::watch;

#[derive(Clone)]
pub struct Interrupt(watch::Receiver<Option<u8>>);

impl Interrupt {
    /// All calls share one listener, so that a second signal is counted as the second.
    pub fn listen() -> Self {
        static LISTENER: std::sync::OnceLock<Interrupt> = std::sync::OnceLock::new();
        LISTENER.get_or_init(Interrupt::start).clone()
    }

    /// For a program that a signal should simply end.
    #[cfg(unix)]
    pub fn never() -> Self {
        Interrupt(watch::channel(None).1)
    }

    fn start() -> Self {
        let (sender, receiver) = watch::channel(None);
        for (number, mut signal) in signals() {
            let sender = sender.clone();
            tokio::spawn(async move {
                while signal.recv().await.is_some() {
                    // A second signal exits at once. The cleanup processes still run.
                    if sender.send_replace(Some(128 + number)).is_some() {
                        std::process::exit(i32::from(128 + number));
                    }
                }
            });
        }
        Interrupt(receiver)
    }

    /// 128 plus the signal's number, as shells report it. None until a signal arrives.
    pub fn exit_status(&self) -> Option<u8> {
        *self.0.borrow()
    }

    /// Waits for a signal.
    pub async fn received(&self) {
        if self.0.clone().wait_for(Option::is_some).await.is_err() {
            std::future::pending().await
        }
    }

    /// The future's result, unless a signal comes first.
    pub async fn unless_received<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.received() => None,
            result = future => Some(result),
        }
    }
}

#[cfg(unix)]
fn signals() -> Vec<(u8, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [(2, SignalKind::interrupt()), (15, SignalKind::terminate())];
    kinds.into_iter().filter_map(|(number, kind)| Some((number, signal(kind).ok()?))).collect()
}

#[cfg(windows)]
fn signals() -> Vec<(u8, tokio::signal::windows::CtrlC)> {
    tokio::signal::windows::ctrl_c().into_iter().map(|signal| (2, signal)).collect()
}

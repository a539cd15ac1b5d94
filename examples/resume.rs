//! Runs a folder, stops it from the progress callback, and resumes it: `cargo run --example resume`.

use std::error::Error;

use chesswalk::{
    Board, Counter, Engine, ErrorKind, Event, Piece, Problem, Quantity, Request, Selection, Status, Stop,
};

fn main() -> Result<(), Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let mut selection = Selection::default();
    selection.add(&Problem::default(), Quantity::Plane { n: 13 });
    let request = Request::new(selection);
    let knight = Counter::new(Piece::named("knight")?)
        .engine(Engine::Prefix)
        .threads(1);

    let stop = Stop::default();
    let stop_early = knight.clone().stop(stop.clone()).observer(move |event| {
        if let Event::Progress { fraction, .. } = event
            && fraction > 0.0
        {
            println!("{:.0}% done; stopping", 100.0 * fraction);
            stop.request();
        }
    });
    let stopped = stop_early
        .run(&request, dir.path())
        .err()
        .ok_or("the run ended before it was stopped")?;
    assert_eq!(stopped.kind(), ErrorKind::Stopped);
    println!("{stopped}");
    assert!(Status::of(dir.path())?.left[0].units_saved > 0);

    let folder = knight.run(&request, dir.path())?.folder;
    let chessboard = Board::new(8, 8)?;
    let walks = folder.count(13, chessboard).ok_or("the folder lacks the row")?;
    println!("after resuming: {walks} walks of 13 squares on {chessboard}");
    assert_eq!(walks, Counter::default().count(13, chessboard)?);
    Ok(())
}

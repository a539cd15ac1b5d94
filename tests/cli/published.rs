//! Counted b-files against the published ones.

use sha2::{Digest, Sha256};

use crate::harness::Scratch;

const CATALOGUE: &str = include_str!("../../data/published/entries.csv");
const A186851_HASH: &str = "9f577910c4852f1b80796f239470211cee60738391d012c9e5b7552127062526";

fn sha256(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[test]
fn the_b_file_of_a186851_has_the_published_hash() {
    for engine in ["auto", "prefix", "doubling"] {
        assert_eq!(
            sha256(&Scratch::new().ok(&format!("bfile A186851 --engine {engine}"))),
            A186851_HASH
        );
    }
}

#[test]
fn the_arrays_on_cubes_have_the_published_hashes() {
    for (entry, hash) in [
        (
            "A187162",
            "b4fcf443c36e23779837c276549df3e536c79423bbd865a94946a5d025543b0d",
        ),
        (
            "A188784",
            "bcd7b5913d5be0bf28d036acc4bd5f138587406f79d6ec4aa0fe1e2eac50ddbb",
        ),
    ] {
        assert_eq!(sha256(&Scratch::new().ok(&format!("bfile {entry}"))), hash);
    }
}

#[test]
fn every_entry_comes_out_as_published() {
    // These take from ten seconds to hours in full.
    let shortened = [
        ("A165134", 6),
        ("A288032", 10),
        ("A079137", 14),
        ("A272568", 14),
        ("A272469", 13),
        ("A391009", 5),
        ("A391999", 3),
        ("A234623", 5),
        ("A307944", 7),
        ("A268838", 6),
        ("A001412", 21),
        ("A118313", 19),
        ("A001666", 17),
        ("A001336", 15),
        ("A010575", 19),
    ];
    let scratch = Scratch::new();
    for record in csv::Reader::from_reader(CATALOGUE.as_bytes())
        .records()
        .map(Result::unwrap)
    {
        let (id, offset, published): (_, usize, usize) =
            (&record[0], record[3].parse().unwrap(), record[4].parse().unwrap());
        let limit = shortened
            .iter()
            .find(|(entry, _)| *entry == id)
            .map(|&(_, terms)| terms);
        let found = scratch.ok(&format!(
            "bfile {id} {}",
            limit.map_or_else(String::new, |terms| format!("--terms {terms}"))
        ));
        let expected = (offset..)
            .zip(record[6].split(' '))
            .take(limit.unwrap_or(published));
        let expected: String = expected
            .map(|(index, value)| format!("{index} {value}\n"))
            .collect();
        assert!(found.starts_with(&expected), "{id} differs");
        assert_eq!(found.lines().count(), limit.unwrap_or(published), "{id}");
    }
}

#[test]
fn pieces_lists_every_entry() {
    let listing = Scratch::new().ok("pieces");
    assert!(CATALOGUE.lines().skip(1).all(|line| listing.contains(&line[..7])));
    assert!(
        ["camel", "zebra", "giraffe"]
            .iter()
            .all(|name| listing.contains(name))
    );
}

#[test]
fn a_folder_gives_all_its_terms_without_a_gap() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..14 --columns 1..3 --out results");
    let whole = scratch.ok("bfile A186851 --from results");
    assert_eq!(
        whole,
        scratch.ok(&format!("bfile A186851 --terms {}", whole.lines().count()))
    );
    assert_eq!(whole.lines().count(), 17 * 18 / 2 + 14);
    assert_eq!(
        sha256(&scratch.ok("bfile A186851 --from results --terms 99")),
        A186851_HASH
    );
    for (entry, terms) in [
        ("A186441", 14),
        ("A323559", 13),
        ("A289204", 5),
        ("A186852", 1000),
        ("A035008", 1001),
    ] {
        assert_eq!(
            scratch.ok(&format!("bfile {entry} --from results")),
            scratch.ok(&format!("bfile {entry} --terms {terms}"))
        );
    }
    scratch.fails(2, "bfile A186441 --from results --terms 15", "it lacks T(15,6)");
    scratch.fails(2, "bfile A188147 --from results", "belongs to the knight");
}

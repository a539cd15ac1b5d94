//! Files as people save them give the same result as the clean file, right or wrong.

use assert_cmd::Command;

use crate::harness::Scratch;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// A table of three cells, in each form. The last count is `digits`, in three groups.
fn csv_forms(digits: [&str; 3]) -> Vec<Vec<u8>> {
    let count = digits.concat();
    let clean = format!("n,k,count\n1,1,9\n4,4,2576\n8,6,{count}\n");
    let grouped =
        |quote: &str, by: &str| clean.replace(&count, &format!("{quote}{}{quote}", digits.join(by)));
    let texts = [
        clean.clone(),
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().into(),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        format!("sep=;\n{}", clean.replace(',', ";")),
        format!("\"{}", clean.replace(',', "\",\"").replace('\n', "\"\n\""))
            .trim_end_matches('"')
            .into(),
        clean.replace(',', " , "),
        clean.replace("n,k,count", "N,K,Count"),
        format!("count,k,n\n9,1,1\n2576,4,4\n{count},6,8\n"),
        format!("note,n,k,count,\n\"a, b\",1,1,9,\nc,4,4,2576,\n,8,6,{count},\n"),
        format!("Knight walks, by n and k,,\n\n{clean}"),
        clean.replace('\n', "\n\n,,\n"),
        format!("{clean}{clean}"),
        clean.replace(&count, &format!("{count}.00")),
        grouped("\"", ","),
        grouped("", " "),
        grouped("", "\u{202F}"),
        grouped("", "'"),
        grouped("", ".").replace(',', ";"),
    ];
    let marked = format!("\u{FEFF}{}", clean.replace(',', "\t"));
    let encoded = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain(encoded)
        .chain([[b"Z\xE4hlung\n", clean.as_bytes()].concat()])
        .collect()
}

fn bfile_forms(last: &str) -> Vec<Vec<u8>> {
    let clean = format!("1 9\n2 16\n3 16\n4 {last}\n");
    let texts = [
        clean.clone(),
        format!("# A comment, with n, k and count\n{clean}# The end\n"),
        clean.replace('\n', " # a note\n"),
        format!("\n{}", clean.replace('\n', "\n\n")),
        clean.replace(' ', "\t"),
        clean.replace(' ', "    "),
        format!("  {}", clean.replace('\n', "\n  ")),
        clean.replace('\n', "\r\n"),
        format!("\u{FEFF}{clean}"),
        clean.trim_end().into(),
    ];
    texts.map(String::into_bytes).into()
}

#[test]
fn every_form_gives_the_clean_files_result_and_a_wrong_value_is_caught_in_each() {
    let scratch = Scratch::new();
    for (name, right, wrong, cause) in [
        (
            "table.csv",
            csv_forms(["3", "846", "192"]),
            csv_forms(["3", "846", "193"]),
            "T(8,6) is 3846193, but A186851 has 3846192",
        ),
        (
            "b186851.txt",
            bfile_forms("25"),
            bfile_forms("26"),
            "T(1,3) is 26, but A186851 has 25",
        ),
    ] {
        scratch.write(name, &right[0]);
        let report = scratch.ok(&format!("verify {name}"));
        for (right, wrong) in right.iter().zip(wrong) {
            scratch.write(name, right);
            assert_eq!(
                scratch.ok(&format!("verify {name}")),
                report,
                "{}",
                String::from_utf8_lossy(right)
            );
            scratch.write(name, wrong);
            scratch.fails(1, &format!("verify {name}"), cause);
        }
    }
}

#[test]
fn the_entry_comes_from_an_option_the_name_or_a_comment() {
    let scratch = Scratch::new();
    let terms = "1 1\n2 4\n3 0\n4 9\n5 12\n";
    for (name, text, options) in [
        ("A186861.txt", terms.into(), ""),
        ("mine.txt", format!("# A186861 by me\n{terms}"), ""),
        ("b186851.txt", terms.into(), "--entry A186861"),
    ] {
        scratch.write(name, text);
        assert!(
            scratch
                .ok(&format!("verify {name} {options}"))
                .ends_with("verified, for the king\n")
        );
    }
    Command::from_std(scratch.command("verify - --entry a186861"))
        .write_stdin(terms)
        .assert()
        .success();
    scratch.write("mine.txt", terms);
    scratch.fails(2, "verify mine.txt", "give --entry");
}

#[test]
fn what_is_ambiguous_or_damaged_gets_its_line_and_cause() {
    let scratch = Scratch::new();
    for (code, text, cause) in [
        (
            2,
            "n,k,count\n\n1,1,9\n\n20,20,1.23E+17\n",
            "line 5: '1.23E+17' is in scientific notation",
        ),
        (
            1,
            "n,k,count\n8,1000000,861889159892695000\n",
            "rounded to 15 digits",
        ),
        (
            1,
            "n,k,count\n1,1,9\n30,30,123456789012345000000000\n",
            "line 3: T(30,30) is 123456789012345000000000, which looks rounded",
        ),
        (
            2,
            "n,k,count\n1,1,9\n1,1,8\n",
            "line 3: two values for T(1,1): 8 here, and 9 on line 2",
        ),
        (
            2,
            "n,k,count\n8,6,3,846,192\n",
            "line 2: '8,6,3,846,192' has more fields than the header",
        ),
        (2, "n,k,count\n1,1\n", "fewer fields"),
        (2, "n,k,count\n1,1,\n", "a number is missing"),
        (
            2,
            "n,k,count\n1,1,9\n#REF!,2,16\n",
            "line 3: '#REF!' is not a whole number",
        ),
        (2, "n,k,count\n1,1,9.5\n", "not a whole number"),
        (2, "n,k,count\n1,1,-9\n", "negative"),
        (2, "n,k,count\n0,1,9\n", "they start at 1"),
        (
            2,
            "n,k,count\n1,1,9.000\n1,2,16.000\n",
            "thousands or three decimals",
        ),
        (2, "n,k,count,Count\n1,1,9,9\n", "two columns are named 'count'"),
        (2, "1,1,9\n1,2,16\n", "CSV header"),
        (2, "n,k,count\n", "no data"),
        (2, "# only a comment\n", "no data"),
        (2, "", "no data"),
        (
            2,
            "1 9\n2 16\n4 25\n",
            "line 3: a gap in the indices: 4 follows 2",
        ),
        (2, "1 9\n2 16\n2 16\n", "line 3: index 2 is repeated"),
        (2, "2 16\n", "start at 1"),
        (2, "1 9\n2\n", "line 2: expected 'index value'"),
        (2, "PK\x03\x04", "save it as CSV"),
    ] {
        scratch.write("b186851.txt", text);
        scratch.fails(code, "verify b186851.txt", cause);
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.csv"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    scratch.fails(2, "verify huge.csv", "limit of 32 MiB");
    scratch.write("long.csv", format!("n,k,count\n{}\n", "x".repeat(70_000)));
    scratch.fails(
        2,
        "bishop --check long.csv",
        "line 2: longer than the limit of 64 KiB",
    );
    scratch.write("digits.csv", format!("n,k,count\n1,1,{}\n", "7".repeat(20_000)));
    scratch.fails(2, "verify digits.csv", "limit of 10000 digits");
}

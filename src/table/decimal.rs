//! Answers with their counts as decimal strings, which every JSON reader keeps whole.

use num_bigint::BigUint;
use serde::de::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answer, Boxes, Side, Statistic};
use crate::board::Board;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Row {
        n: u64,
        /// Each is its sides, and then its walks.
        boxes: Vec<Vec<Value>>,
    },
    Series {
        statistic: Statistic,
        steps: u64,
        count: String,
    },
    Lengths {
        board: Board,
        first: u64,
        counts: Vec<String>,
    },
    Total {
        board: Board,
        count: String,
    },
    Pass {
        board: Board,
        prime: u32,
        y: u32,
        residue: u32,
    },
    Strip {
        board: Board,
        growing: Side,
        tours: bool,
        counts: Vec<String>,
    },
}

pub(crate) fn serialize<S: serde::Serializer>(answer: &Answer, serializer: S) -> Result<S::Ok, S::Error> {
    let written = match *answer {
        Answer::Row { n, ref boxes } => Written::Row {
            n,
            boxes: boxes
                .0
                .iter()
                .map(|(span, walks)| {
                    span.sides()
                        .map(Value::from)
                        .chain([walks.to_string().into()])
                        .collect()
                })
                .collect(),
        },
        Answer::Lengths {
            board,
            first,
            ref counts,
        } => Written::Lengths {
            board,
            first,
            counts: counts.iter().map(BigUint::to_string).collect(),
        },
        Answer::Series {
            statistic,
            steps,
            ref count,
        } => Written::Series {
            statistic,
            steps,
            count: count.to_string(),
        },
        Answer::Total { board, ref count } => Written::Total {
            board,
            count: count.to_string(),
        },
        Answer::Pass {
            board,
            prime,
            y,
            residue,
        } => Written::Pass {
            board,
            prime,
            y,
            residue,
        },
        Answer::Strip {
            board,
            growing,
            tours,
            ref counts,
        } => Written::Strip {
            board,
            growing,
            tours,
            counts: counts.iter().map(BigUint::to_string).collect(),
        },
    };
    written.serialize(serializer)
}

pub(crate) fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Answer, D::Error> {
    let parse = |digits: String| digits.parse::<BigUint>().map_err(D::Error::custom);
    Ok(match Written::deserialize(deserializer)? {
        Written::Row { n, boxes } => {
            let read = |mut fields: Vec<Value>| {
                let walks = String::deserialize(fields.pop()?).ok()?.parse().ok()?;
                let sides: Vec<u64> = fields.iter().map(Value::as_u64).collect::<Option<_>>()?;
                Some((Board::with_sides(&sides).ok()?, walks))
            };
            let boxes = boxes
                .into_iter()
                .map(|fields| read(fields).ok_or_else(|| D::Error::custom("not a box")));
            Answer::Row {
                n,
                boxes: Boxes(boxes.collect::<Result<_, D::Error>>()?),
            }
        }
        Written::Lengths { board, first, counts } => Answer::Lengths {
            board,
            first,
            counts: counts.into_iter().map(parse).collect::<Result<_, _>>()?,
        },
        Written::Series {
            statistic,
            steps,
            count,
        } => Answer::Series {
            statistic,
            steps,
            count: parse(count)?,
        },
        Written::Total { board, count } => Answer::Total {
            board,
            count: parse(count)?,
        },
        Written::Pass {
            board,
            prime,
            y,
            residue,
        } => Answer::Pass {
            board,
            prime,
            y,
            residue,
        },
        Written::Strip {
            board,
            growing,
            tours,
            counts,
        } => Answer::Strip {
            board,
            growing,
            tours,
            counts: counts.into_iter().map(parse).collect::<Result<_, _>>()?,
        },
    })
}

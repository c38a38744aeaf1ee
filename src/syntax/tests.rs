//! The tree accounts for every byte of a file.

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::lexer::{Lexer, TokenKind};
use super::text::encoding_of;
use super::{Node, NodeKind, Report, Span, SyntaxTree, parse};

const UNTIDY: &str = concat!(
    "#![enable(implicit_some)] // é\n",
    " Defs (\tr#size :0x1_0 , /* a /* b */ */\n",
    "trail: Some(seconds: 1.50f32,), host: Some( [ \"\\x41\", r#\"b\"# ] ),\n",
    "map: {\"k\"\u{a0}: Ball (1), }\n",
    ") // end",
);

fn tree(bytes: &[u8]) -> SyntaxTree {
    parse("test.ron".into(), bytes, &mut Report::default()).unwrap()
}

/// The spans of the tokens that carry meaning, in order.
fn leaves(node: &Node, spans: &mut Vec<Span>) {
    assert!(node.span.start <= node.label.start && node.label.end <= node.span.end);
    let children: Vec<&Node> = match &node.kind {
        NodeKind::Number(_) | NodeKind::Text(_) | NodeKind::Word(_) => {
            return spans.push(node.label);
        }
        NodeKind::Named(named) => {
            spans.push(node.label);
            vec![&named.1]
        }
        NodeKind::Tuple(items) | NodeKind::List(items) => items.iter().collect(),
        NodeKind::Record(entries) | NodeKind::Map(entries) => entries
            .iter()
            .flat_map(|(key, value)| [key, value])
            .collect(),
    };
    for child in children {
        assert!(node.span.start < child.span.start && child.span.end <= node.span.end);
        leaves(child, spans);
    }
}

/// Writes a tree out leaf by leaf, and asserts that no value hides between two leaves.
fn written_out(tree: &SyntaxTree) -> String {
    let text = &tree.file.text;
    let mut spans = Vec::new();
    leaves(&tree.root, &mut spans);
    spans.push(Span::new(text.len(), text.len()));
    let mut output = String::new();
    for span in spans {
        let gap = &text[output.len()..span.start as usize];
        let mut lexer = Lexer::new(gap);
        let tokens = std::iter::repeat_with(|| lexer.next().unwrap());
        for token in tokens.take_while(|token| token.kind != TokenKind::End) {
            let written = token.span.of(gap);
            assert!(
                written == "Some" || "()[]{},:".contains(written),
                "{written} is in no node"
            );
        }
        output += gap;
        output += span.of(text);
    }
    output
}

#[test]
fn a_tree_gives_back_the_bytes_of_its_file() {
    for plain in [
        UNTIDY,
        include_str!("../../tests/files/fixtures/frozen.ron"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = plain.replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            let files: [Vec<u8>; 5] = [
                text.bytes().collect(),
                marked.bytes().collect(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().map(|letter| letter as u8).collect(),
            ];
            for bytes in files {
                let output = written_out(&tree(&bytes));
                let encoded: Vec<u8> = match encoding_of(&bytes) {
                    encoding if encoding == UTF_16LE => {
                        output.encode_utf16().flat_map(u16::to_le_bytes).collect()
                    }
                    encoding if encoding == UTF_16BE => {
                        output.encode_utf16().flat_map(u16::to_be_bytes).collect()
                    }
                    encoding => encoding.encode(&output).0.into(),
                };
                assert_eq!(encoded, bytes);
            }
        }
    }
}

#[test]
fn a_node_spans_its_value_as_written() {
    let SyntaxTree { file, root } = tree(UNTIDY.as_bytes());
    let spans = |node: &Node| (node.span.of(&file.text), node.label.of(&file.text));
    assert_eq!(spans(root.field("size").unwrap()), ("0x1_0", "0x1_0"));
    assert_eq!(
        spans(root.field("trail").unwrap()),
        ("Some(seconds: 1.50f32,)", "(seconds: 1.50f32,)")
    );
    assert_eq!(
        spans(&root.field("map").unwrap().entries()[0].1),
        ("Ball (1)", "Ball")
    );
}

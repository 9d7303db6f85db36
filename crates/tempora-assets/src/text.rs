//! Turns a text file's bytes into a string, however it was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use tempora_core::Name;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{LoadError, Result, malformed};

/// A file's text, with no byte order mark, and with `\n` wherever a line ended.
pub(crate) struct DecodedText<'a> {
    pub(crate) content: Cow<'a, str>,
    /// The bytes were not Unicode and named no encoding, so they were read as Windows-1252.
    pub(crate) guessed: bool,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DecodedText<'_>> {
    let (known, mark) = encoding_of(bytes)?;
    let mut content = decode_as(known, &bytes[mark..])?;
    if content.contains('\r') {
        content = content.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Ok(DecodedText { content, guessed: known.is_none() })
}

/// A file's text with its own line endings, and all that it takes to write another the same way.
#[derive(Debug, PartialEq)]
pub(crate) struct ExactText {
    pub(crate) content: String,
    encoding: &'static Encoding,
    /// The byte order mark, if there was one.
    mark: Vec<u8>,
}

impl ExactText {
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        let (known, mark) = encoding_of(bytes)?;
        let content = decode_as(known, &bytes[mark..])?.into_owned();
        Ok(Self { content, encoding: known.unwrap_or(WINDOWS_1252), mark: bytes[..mark].into() })
    }

    /// `text` in this file's encoding, or in UTF-8 if that cannot hold it.
    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        // `Encoding::encode` writes UTF-8 in the place of UTF-16, as browsers do.
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let (encoded, _, is_lossy) = self.encoding.encode(text);
            bytes.extend(if is_lossy { text.as_bytes() } else { &encoded });
        }
        bytes
    }
}

/// The encoding, if the bytes show one, and the length of their byte order mark.
fn encoding_of(bytes: &[u8]) -> Result<(Option<&'static Encoding>, usize)> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = bytes {
        return Err(LoadError::unsupported("the text is UTF-32; save it as UTF-8"));
    }
    Ok(match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (Some(encoding), mark),
        (None, [1..=255, 0, _, 0, ..]) => (Some(UTF_16LE), 0),
        (None, [0, 1..=255, 0, _, ..]) => (Some(UTF_16BE), 0),
        // Editors re-save files without touching the declaration, so valid UTF-8 outranks it.
        (None, _) if str::from_utf8(bytes).is_ok() => (Some(UTF_8), 0),
        (None, _) => (declared_in_xml(bytes), 0),
    })
}

fn decode_as<'a>(known: Option<&'static Encoding>, body: &'a [u8]) -> Result<Cow<'a, str>> {
    let encoding = known.unwrap_or(WINDOWS_1252);
    decode_strictly(encoding, body)
        .ok_or_else(|| malformed!("the text is not valid {}", encoding.name()))
}

/// `None` if `body` is not valid.
#[cfg(not(all(target_family = "wasm", target_os = "unknown", feature = "web")))]
pub(crate) fn decode_strictly<'a>(
    encoding: &'static Encoding,
    body: &'a [u8],
) -> Option<Cow<'a, str>> {
    encoding.decode_without_bom_handling_and_without_replacement(body)
}

/// A browser follows the same standard, and so spares the page 130 kB of tables.
#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "web"))]
pub(crate) fn decode_strictly<'a>(
    encoding: &'static Encoding,
    body: &'a [u8],
) -> Option<Cow<'a, str>> {
    let options = web_sys::TextDecoderOptions::new();
    options.set_fatal(true);
    let decoder = web_sys::TextDecoder::new_with_label_and_options(encoding.name(), &options);
    decoder.and_then(|it| it.decode_with_u8_array(body)).ok().map(Cow::from)
}

/// The legacy encoding that an XML declaration names.
fn declared_in_xml(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let encoding = Encoding::for_label_no_replacement(rest.split(['"', '\'']).nth(1)?.as_bytes())?;
    (encoding.output_encoding() != UTF_8).then_some(encoding)
}

/// A name from a file, with its accents composed. macOS stores them apart, and nobody types that.
pub(crate) fn name(text: &str) -> Name {
    composed(text).as_ref().into()
}

pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// What is left of a file name when letter case and the form of accents are ignored.
pub(crate) fn folded(text: &str) -> String {
    text.nfc().flat_map(char::to_lowercase).collect()
}

//! The keys and values of an XML element, or of a line that is written like one.

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use super::numbers;
use crate::error::{LoadError, Result, malformed};

/// Keys match in either case.
pub(super) struct Attributes(pub(super) Vec<(Vec<u8>, String)>);

impl Attributes {
    pub(super) fn of(element: &BytesStart<'_>) -> Result<Self> {
        let pairs = element.attributes().map(|attribute| {
            let attribute = attribute.map_err(LoadError::malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            Ok((attribute.key.as_ref().to_vec(), value.map_err(LoadError::malformed)?.into_owned()))
        });
        pairs.collect::<Result<_>>().map(Self)
    }

    /// `None` if it is absent or blank.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        let (_, value) =
            self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.as_bytes()))?;
        (!value.trim().is_empty()).then_some(value)
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse =
            |text| numbers::parse(text).ok_or_else(|| numbers::unexpected(key, text, "a number"));
        self.text(key).map(parse).transpose()
    }

    pub(super) fn number_or_zero(&self, key: &str) -> Result<f64> {
        self.number(key).map(Option::unwrap_or_default)
    }

    pub(super) fn required(&self, key: &str) -> Result<f64> {
        self.number(key)?.ok_or_else(|| malformed!("`{key}` is missing"))
    }

    pub(super) fn flag(&self, key: &str) -> Result<bool> {
        self.text(key).map_or(Ok(false), |text| {
            numbers::parse_flag(text).ok_or_else(|| numbers::unexpected(key, text, "true or false"))
        })
    }
}

//! Hashing anything that serde can walk, to the same bits on every platform.
//!
//! `std::hash::Hash` will not do: it leaves out floats, and its lengths and byte order follow the
//! machine.

use std::hash::Hasher;

use serde::ser::{self, Serialize};
use twox_hash::XxHash64;

use super::INCIDENTAL;

/// A hash of `value` that does not depend on the platform. Every NaN hashes alike, since
/// processors disagree on the bits of the ones that they make.
pub fn checksum(value: &(impl Serialize + ?Sized)) -> u64 {
    let mut digest = Digest(XxHash64::with_seed(0));
    // A value that fails to serialise still has a hash: that of what it wrote until then.
    let is_whole = value.serialize(&mut digest).is_ok();
    digest.0.write(&[is_whole.into()]);
    digest.0.finish()
}

/// Precedes each item of a list, so that `[[1], []]` differs from `[[], [1]]`.
const ITEM: u8 = 1;
const END: u8 = 0;

struct Digest(XxHash64);

type Done = Result<(), std::fmt::Error>;
type Opened<'a> = Result<&'a mut Digest, std::fmt::Error>;

impl Digest {
    #[inline]
    fn put(&mut self, bytes: &[u8]) -> Done {
        self.0.write(bytes);
        Ok(())
    }

    #[inline]
    fn tagged(&mut self, tag: u8, value: &(impl Serialize + ?Sized)) -> Done {
        self.put(&[tag])?;
        value.serialize(self)
    }

    #[inline]
    fn variant(&mut self, index: u32) -> Opened<'_> {
        self.put(&index.to_le_bytes()).map(|()| self)
    }
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.put(&value.to_le_bytes())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Digest {
    type Ok = ();
    type Error = std::fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.put(&[value.into()])
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.serialize_u32(if value.is_nan() { u32::MAX } else { value.to_bits() })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        self.serialize_u64(if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.serialize_u64(value.len() as u64)?;
        self.put(value)
    }

    fn serialize_none(self) -> Done {
        self.put(&[END])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.tagged(ITEM, value)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Done {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        if name == INCIDENTAL { Ok(()) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(index)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Opened<'a> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Opened<'a> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Opened<'a> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Opened<'a> {
        self.variant(index)
    }

    fn serialize_map(self, _: Option<usize>) -> Opened<'a> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Opened<'a> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Opened<'a> {
        self.variant(index)
    }
}

/// Compounds whose shape is fixed by their type, and so need no marks between their parts.
macro_rules! fixed_compounds {
    ($($compound:ident::$method:ident($($key:ty)?))*) => {$(
        impl ser::$compound for &mut Digest {
            type Ok = ();
            type Error = std::fmt::Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            $(fn skip_field(&mut self, key: $key) -> Done {
                self.put(key.as_bytes())
            })?

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

fixed_compounds! {
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(&'static str)
    SerializeStructVariant::serialize_field(&'static str)
}

impl ser::SerializeSeq for &mut Digest {
    type Ok = ();
    type Error = std::fmt::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.tagged(ITEM, value)
    }

    fn end(self) -> Done {
        self.put(&[END])
    }
}

impl ser::SerializeMap for &mut Digest {
    type Ok = ();
    type Error = std::fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.tagged(ITEM, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut **self)
    }

    fn end(self) -> Done {
        self.put(&[END])
    }
}

#[cfg(test)]
mod tests {
    use super::super::Incidental;
    use super::*;

    #[test]
    fn every_nan_hashes_alike_and_the_two_zeros_do_not() {
        assert_eq!(checksum(&(f32::NAN, f64::NAN)), checksum(&(-f32::NAN, -f64::NAN)));
        assert_ne!(checksum(&0.0_f32), checksum(&-0.0_f32));
    }

    #[test]
    fn where_a_list_or_a_string_ends_counts() {
        assert_ne!(checksum(&vec![vec![1_u8], vec![]]), checksum(&vec![vec![], vec![1_u8]]));
        assert_ne!(checksum(&("ab", "c")), checksum(&("a", "bc")));
    }

    #[test]
    fn what_is_incidental_does_not_count() {
        assert_eq!(checksum(&(1, Incidental(2))), checksum(&(1, Incidental(3))));
        assert_ne!(checksum(&(1, Incidental(2))), checksum(&(4, Incidental(2))));
    }
}

//! Public keys, as cosign writes them.

use crate::fetch::Pem;
use crate::{Error, Result};
use ring::signature::{self as algorithm, UnparsedPublicKey, VerificationAlgorithm};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{AlgorithmIdentifier, SubjectPublicKeyInfoDer, alg_id};

type Algorithms = &'static [&'static dyn VerificationAlgorithm];

/// Cosign has hashed with SHA-256 for every curve, and with the curve's own hash.
static ALGORITHMS: [(AlgorithmIdentifier, Algorithms); 3] = [
    (alg_id::ECDSA_P256, &[&algorithm::ECDSA_P256_SHA256_ASN1]),
    (alg_id::ECDSA_P384, &[&algorithm::ECDSA_P384_SHA384_ASN1, &algorithm::ECDSA_P384_SHA256_ASN1]),
    (alg_id::RSA_ENCRYPTION, &[&algorithm::RSA_PKCS1_2048_8192_SHA256]),
];

pub(crate) struct PublicKey {
    /// The file that it is in.
    pub(super) name: String,
    algorithms: Algorithms,
    bits: Vec<u8>,
}

impl PublicKey {
    /// Every key of a file; at least one.
    pub(crate) fn read(Pem { name, text }: &Pem) -> Result<Vec<Self>> {
        let infos = SubjectPublicKeyInfoDer::pem_slice_iter(text.as_bytes()).collect::<Result<Vec<_>, _>>();
        let infos = infos.ok().filter(|infos| !infos.is_empty()).ok_or_else(|| {
            Error::config(format_args!("{name} holds no public key; name the cosign.pub of `cosign generate-key-pair`"))
        })?;
        let keys: Option<Vec<Self>> = infos.iter().map(|info| Self::of_info(name, info)).collect();
        keys.ok_or_else(|| Error::config(format_args!("{name} holds a key that is not ECDSA P-256, P-384 or RSA")))
    }

    /// Reads a `SubjectPublicKeyInfo`: a sequence of the algorithm and the key's bits.
    fn of_info(name: &str, der: &[u8]) -> Option<Self> {
        const SEQUENCE: u8 = 0x30;
        const BIT_STRING: u8 = 0x03;
        let (identifier, rest) = element(SEQUENCE, element(SEQUENCE, der)?.0)?;
        let bits = element(BIT_STRING, rest)?.0.strip_prefix(&[0])?;
        let (_, algorithms) = ALGORITHMS.iter().find(|(known, _)| **known == *identifier)?;
        Some(Self { name: name.into(), algorithms, bits: bits.into() })
    }

    pub(super) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        let keys = self.algorithms.iter().map(|algorithm| UnparsedPublicKey::new(*algorithm, &self.bits));
        keys.into_iter().any(|key| key.verify(message, signature).is_ok())
    }
}

/// The content of the first DER element, and what follows it.
fn element(tag: u8, der: &[u8]) -> Option<(&[u8], &[u8])> {
    match *der.strip_prefix(&[tag])? {
        [length @ 0..=0x7f, ref rest @ ..] | [0x81, length, ref rest @ ..] => rest.split_at_checked(length.into()),
        [0x82, high, low, ref rest @ ..] => rest.split_at_checked(u16::from_be_bytes([high, low]).into()),
        _ => None,
    }
}

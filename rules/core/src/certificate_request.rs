//! CertificateSigningRequest and PodCertificateRequest.

use crate::holds;
use crate::text::or;
use kubehale_sdk::{Object, Verdict};

pub fn judge(request: &Object) -> Verdict {
    if let Some(refusal) = holds(request, "Denied").or_else(|| holds(request, "Failed")) {
        return Verdict::failed().because(refusal).finished();
    }
    if !request.at("status.certificate").text().is_empty() || holds(request, "Issued").is_some() {
        return Verdict::healthy().reason("Issued").finished();
    }
    // A pod's request goes straight to its signer.
    if request.kind() == "CertificateSigningRequest" && holds(request, "Approved").is_none() {
        let message = format!("waiting for approval: kubectl certificate approve {}", request.name());
        return Verdict::progressing().reason("NotApproved").message(message);
    }
    let signer = or(request.at("spec.signerName").text(), "its signer");
    Verdict::progressing().reason("NotIssued").message(format!("waiting for {signer} to issue the certificate"))
}

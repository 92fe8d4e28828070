//! cert-manager: `cert-manager.io/v1`, `acme.cert-manager.io/v1`, and `certmanager.k8s.io/v1alpha1` of
//! releases before 0.11. trust-manager: `trust.cert-manager.io/v1alpha1`.

use crate::prelude::*;

const GROUPS: &str = "cert-manager.io|certmanager.k8s.io";

pub const KINDS: &[Kind] = &[
    kind(GROUPS, "Certificate", &Logic(certificate)),
    kind(GROUPS, "Issuer|ClusterIssuer", &ready("Ready").progressing("Pending").failed("InvalidConfig|InvalidURL")),
    kind(GROUPS, "CertificateRequest", &REQUEST),
    kind("acme.cert-manager.io|certmanager.k8s.io", "Order|Challenge", &Run(ACME_STATE)),
    kind("trust.cert-manager.io", "Bundle", &ready("Synced").failed("SecretTargetsDisabled")),
];

/// A request is never retried: the Certificate makes a new one.
const REQUEST: Shared =
    &Run((alarm("Denied|InvalidRequest", Failed), ready("Ready").otherwise(Progressing).failed("Failed|Denied")));

/// A `ready` order has yet to be finalized.
const ACME_STATE: Phase = phase("status.state")
    .healthy("valid")
    .progressing("pending|processing|ready")
    .failed("invalid|expired|errored")
    .message("status.reason");

/// Each of these reasons starts an issuance, a moment before `Issuing` shows it.
const CERTIFICATE_READY: Conditions = ready("Ready").serving().progressing(
    "DoesNotExist|MissingData|InvalidKeyPair|InvalidCertificate|Secret*Mismatch|Incorrect*|RequestChanged|\
     InvalidCertificateRequest|Renewing|Pending|InProgress|NotFound|DoesNotMatch|TemporaryCertificate",
);

fn certificate(certificate: &Object) -> Verdict {
    let ready = CERTIFICATE_READY.judge(certificate);
    let valid = ready.status == Healthy;
    match certificate.condition("Issuing") {
        // A renewal changes nothing that a deploy waits for.
        Some(issuing) if issuing.is_true() && valid => {
            Verdict::progressing().because(issuing).serving(true).tolerable()
        }
        Some(issuing) if issuing.status == "True" => Verdict::progressing().because(issuing).serving(ready.serving),
        // The last issuance failed, and is tried again after a back-off. With server-side apply, a
        // success also leaves the condition behind.
        Some(issuing) if issuing.is_false() && issuing.reason != "Issued" => {
            Verdict::degraded().because(issuing).serving(ready.serving)
        }
        _ => ready,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn certificate() {
        for group in ["cert-manager.io/v1", "certmanager.k8s.io/v1alpha1"] {
            let it = object(&format!("{group} Certificate"));
            it.is(Progressing);
            it.when("Ready=True/Ready").is(Healthy);
            it.when("Ready=True/Ready@1").is(Progressing);
            it.when("Ready=False/DoesNotExist").is(Progressing);
            it.when("Ready=False/Expired").is(Degraded);
            it.when("Ready=False/Expired; Issuing=True/Expired").is(Progressing).tolerable(false);
            it.when("Ready=True; Issuing=True/Renewing").is(Progressing).serving(true).tolerable(true);
            it.when("Ready=True@1; Issuing=True/RequestChanged").is(Progressing).tolerable(false);
            it.when("Ready=False/DoesNotExist; Issuing=False/Failed: rate limited").is(Degraded).says("rate limited");
            it.when("Ready=True; Issuing=False/Failed").is(Degraded).serving(true);
            it.when("Ready=True; Issuing=False/Issued").is(Healthy);
            it.when("Ready=False/IncorrectCertificate").is(Progressing);
            it.when("Ready=True; Issuing=False/Failed@1").is(Healthy);
        }
    }

    #[test]
    fn issuer() {
        let it = object("cert-manager.io/v1 ClusterIssuer");
        it.when("Ready=True/ACMEAccountRegistered").is(Healthy);
        it.when("Ready=False/ErrGetKeyPair").is(Degraded);
        it.when("Ready=False/InvalidConfig: no such solver").is(Failed).says("no such solver");
        it.when("Ready=False/InvalidConfig@1").is(Progressing);
    }

    #[test]
    fn request() {
        let it = object("cert-manager.io/v1 CertificateRequest");
        it.when("Approved=True; Ready=False/Pending").is(Progressing).finished(false);
        it.when("Approved=True; Ready=True/Issued").is(Healthy).finished(true);
        it.when("Denied=True/Policy: not allowed").is(Failed).says("not allowed").finished(true);
        it.when("Ready=False/Failed").is(Failed);
    }

    #[test]
    fn acme() {
        let it = object("acme.cert-manager.io/v1 Order");
        it.set("status.state", "ready").is(Progressing);
        it.set("status.state", "valid").is(Healthy).finished(true);
        it.set("status", json!({"state": "invalid", "reason": "wrong token"})).is(Failed).says("wrong token");
        it.set("status.state", "novel").is(Unknown);
    }

    #[test]
    fn bundle() {
        let it = object("trust.cert-manager.io/v1alpha1 Bundle");
        it.when("Synced=True/Synced").is(Healthy);
        it.when("Synced=False/SourceNotFound").is(Degraded);
        it.when("Synced=False/SecretTargetsDisabled").is(Failed);
    }
}

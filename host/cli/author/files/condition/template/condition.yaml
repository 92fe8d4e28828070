# The health of a {{kind}}: Argo Workflows' conditions, or jq where one field is compared with another.
# `failure` ends a wait, so keep it for what no retry can mend.
failure: >-
  jq: .metadata.generation as $now | any(.status.conditions[]?;
  .type == "Ready" and (.observedGeneration // $now) >= $now and .reason == "InvalidConfig")
success: >-
  jq: .metadata.generation as $now | any(.status.conditions[]?;
  .type == "Ready" and (.observedGeneration // $now) >= $now and .status == "True")

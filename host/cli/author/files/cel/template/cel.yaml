# The health of a {{kind}}, as in Flux's healthCheckExprs. The first that is true decides.
inProgress: >-
  status.conditions.exists(c, c.type == 'Ready' && has(c.observedGeneration) && c.observedGeneration < metadata.generation)
# `failed` ends a wait, so keep it for what no retry can mend.
failed: status.conditions.exists(c, c.type == 'Ready' && c.status == 'False' && c.?reason.orValue('') == 'InvalidConfig')
current: status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')

# The Widget rule gives these answers in every language.
- name: ready
  object: &widget
    apiVersion: acme.example/v1
    kind: Widget
    metadata: {name: blue, namespace: shop, uid: blue-uid, generation: 2}
    spec: {replicas: 2}
    status:
      observedGeneration: 2
      readyReplicas: 2
      conditions:
        - {type: Synced, status: "False", reason: Later}
        - {type: Ready, status: "True", reason: Running, message: all replicas are up, observedGeneration: 2}
  expect: {status: healthy, reason: Running, message: all replicas are up}

- name: ready, with no reason given
  object:
    <<: *widget
    status: {readyReplicas: 2, conditions: [{type: Ready, status: true}]}
  expect: {status: healthy, reason: Ready, message: ""}

- name: just created
  object: {<<: *widget, status: null}
  expect: {status: progressing, reason: NotReported, message: the controller has not seen it yet}

- name: a status of the wrong shape
  object: {<<: *widget, status: {readyReplicas: [], conditions: [7, null, Ready, {type: {}}]}}
  expect: {status: progressing, reason: NotReported, message: the controller has not seen it yet}

- name: scaling up
  object: {<<: *widget, spec: {replicas: 3}}
  expect: {status: progressing, reason: ScalingUp, message: 2 of 3 replicas ready, serving: true}

- name: paused
  object: {<<: *widget, spec: {replicas: 2, paused: true}}
  expect: {status: suspended, reason: Paused, message: spec.paused is true}

- name: suspended
  object: {<<: *widget, spec: {replicas: 2, paused: false, suspend: true}}
  expect: {status: suspended, reason: Suspended, message: spec.suspend is true}

- name: being deleted
  object:
    <<: *widget
    metadata: {name: blue, deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [acme.example/drain, orphan]}
    spec: {paused: true}
  expect:
    status: terminating
    reason: Deleting
    message: "being deleted; waiting for finalizers: acme.example/drain, orphan"

- name: rejected
  object:
    <<: *widget
    status: {conditions: [{type: Ready, status: "False", reason: InvalidConfig, message: colour must be blue}]}
  expect: {status: failed, reason: InvalidConfig, message: colour must be blue, serving: false}

- name: the controller cannot tell
  object: {<<: *widget, status: {conditions: [{type: Ready, status: Unknown}]}}
  expect: {status: unknown, reason: NotReady, message: Ready is Unknown}

- name: a stale status
  object: {<<: *widget, metadata: {name: blue, generation: 3}}
  expect: &stale
    status: progressing
    reason: GenerationNotObserved
    message: waiting for the controller to see generation 3; the status is for 2

- name: a stale status, with the generation as a string
  object: {<<: *widget, metadata: {name: blue, generation: 3}, status: {observedGeneration: "2"}}
  expect: *stale

- name: a stale failure is no failure
  object:
    <<: *widget
    metadata: {name: blue, generation: 3}
    status: {conditions: [{type: Ready, status: "False", reason: InvalidConfig, observedGeneration: 2}]}
  expect: *stale

- name: of two Ready conditions the newer counts
  object:
    <<: *widget
    status:
      readyReplicas: 2
      conditions:
        - {type: Ready, status: "True", lastTransitionTime: "2026-03-01T12:30:00+01:00"}
        - {type: Ready, status: "False", reason: InvalidConfig, lastTransitionTime: "2026-03-01T12:00:00.5Z"}
  expect: {status: failed, reason: InvalidConfig, message: Ready is False}

- name: not ready, within its grace
  now: "2026-03-01T12:01:00Z"
  object: &starting
    <<: *widget
    status:
      conditions:
        - {type: Ready, status: "False", reason: Starting, message: no quorum, lastTransitionTime: "2026-03-01T12:00:00Z"}
  expect:
    status: progressing
    reason: Starting
    message: no quorum
    recheckAfter: 240
    logContains: not ready for 60s of 300s

- name: not ready, past its grace
  now: "2026-03-01T12:05:00Z"
  object: *starting
  expect: {status: degraded, reason: Starting, message: no quorum, causes: []}

- name: a shorter grace, and the Pods that explain it
  now: "2026-03-01T12:01:00Z"
  params: {graceSeconds: 30}
  object: *starting
  related:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: blue-1, namespace: shop, ownerReferences: [{uid: blue-uid}]}
      status: {phase: Failed, message: the node ran out of memory}
    - <<: *pod
      metadata: {name: blue-0, namespace: shop, ownerReferences: [{uid: blue-uid}]}
      status: {phase: Failed, message: 磁盘已满}
    - <<: *pod
      metadata: {name: blue-2, namespace: shop, ownerReferences: [{uid: blue-uid}]}
      status: {phase: Running}
    - <<: *pod
      metadata: {name: red-0, namespace: shop, ownerReferences: [{uid: red-uid}]}
  expect:
    status: degraded
    reason: Starting
    message: no quorum
    causes: ["Pod/blue-0: 磁盘已满", "Pod/blue-1: the node ran out of memory"]

- name: text beyond ASCII
  object:
    <<: *widget
    status:
      conditions:
        - {type: Ready, status: "False", reason: InvalidConfig, message: &text "Größe \"大\" 🚫\t\\ 100%s\n\e"}
  expect: {status: failed, reason: InvalidConfig, message: *text}

- name: integers that a double cannot tell apart
  object:
    <<: *widget
    spec: {replicas: 9007199254740993}
    status: {readyReplicas: 9007199254740992, conditions: [{type: Ready, status: "True"}]}
  expect: {status: progressing, reason: ScalingUp, message: 9007199254740992 of 9007199254740993 replicas ready}

- name: an exception
  object: {<<: *widget, spec: {replicas: -1}}
  expect: {error: rule-error, status: unknown, reason: RuleError, messageContains: spec.replicas is negative}

# What the guests in Python and JavaScript must also do, through their SDKs' bindings.
- name: refuses params
  params: {refuse: too much cheese}
  object: &guest {apiVersion: acme.example/v1, kind: Guest, spec: {do: named, target: b}}
  expect: {error: params-refused, messageContains: too much cheese}

- name: looks up by name
  object: *guest
  related: &pods
    - {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {tier: web}}}
    - {apiVersion: v1, kind: Pod, metadata: {name: b}}
  expect: {status: healthy, message: b}

- name: looks up by label
  object: {<<: *guest, spec: {do: labelled, target: tier=web}}
  related: *pods
  expect: {status: healthy, message: a}

- name: tells a kind that it cannot see from none
  object: *guest
  expect: {status: healthy, message: unseen}

- name: tells generations apart that a double cannot
  object: {<<: *guest, metadata: {generation: 9007199254740993}, status: {observedGeneration: "9007199254740992"}}
  expect: {status: progressing, messageContains: generation 9007199254740993}

- name: reads a date with the standard library
  object: {<<: *guest, spec: {do: date, target: "2026-03-01"}}
  expect: {status: healthy, message: "2026"}

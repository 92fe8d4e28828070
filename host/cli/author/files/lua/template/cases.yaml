# `kubehale test` runs these. `object` may also name a file, such as one saved from `kubectl get -o yaml`.
- name: ready
  object: &object
    apiVersion: "{{apiVersion}}"
    kind: "{{kind}}"
    metadata: {name: example, generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Running, observedGeneration: 2}
  expect: {status: healthy}

- name: just created
  object:
    <<: *object
    status: {}
  expect: {status: progressing, messageContains: not reported}

- name: starting
  object:
    <<: *object
    status:
      conditions:
        - {type: Ready, status: "False", reason: Starting, message: 1 of 3 members up, observedGeneration: 2}
  expect: {status: progressing, message: 1 of 3 members up}

- name: rejected by its controller
  object:
    <<: *object
    status:
      conditions:
        - {type: Ready, status: "False", reason: InvalidConfig, message: size must be odd, observedGeneration: 2}
  expect: {status: degraded, message: size must be odd}

- name: changed since it was ready
  object:
    <<: *object
    metadata: {name: example, generation: 3}
  expect: {status: progressing, messageContains: generation 3}

## Every key is optional. Remove one # from the lines that you want.

## Whose pools to read. Flags replace these lists.
#sources:
#  instanceCredentials: false

## How clusters are reached, to say what an edit does to their pods. See docs/pods.md.
#kubernetes:
#  enabled: true
#  temporaryCredentials: false     # ask the cloud for a 15-minute kubeconfig when no context matches
#  contexts:
#    - match: cluster=prod-hz
#      context: prod-hz-through-tunnel

#poll:
#  changing: 2s
#  operations: 15s
#  fleet: 60s

## A policy matches on the address only, and the strictest match wins.
#policies:
#  - match: cluster=prod-hz
#    deletion: PREVENT      # DELETE, PREVENT or ABANDON
#  - match: cluster=plant-*
#    readOnly: true

#audit:
#  silence:
#    - rule: at-maximum
#      match: cluster=staging-*

## Views open from the : palette and with `pooldeck list --view NAME`.
#views:
#  memory:
#    query: state=RUNNING
#    columns: [name, cluster, reserved.memory, allocatable.memory]
#    sort: -allocatable.memory
#    group: provider

## The view that the dashboard opens with.
#defaultView: memory

## false leaves the mouse to the terminal, for selecting text.
#mouse: true

## auto, dark, light or ascii
#theme: auto

## Actions are listed in docs/keys.md. An empty list unbinds one.
#keys:
#  scale: [s, f2]
#  delete: []

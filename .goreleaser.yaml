version: 2
project_name: pooldeck

before:
  hooks:
    # The folder ignores itself, so that a release leaves the checkout clean.
    - sh -c 'mkdir -p completions && echo "*" > completions/.gitignore'
    - sh -ec 'for shell in bash zsh fish; do go run . completion "$shell" > "completions/pooldeck.$shell"; done'

builds:
  - main: .
    binary: pooldeck
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X pooldeck/internal/cli.version={{.Version}}
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - formats: [tar.gz]
    files:
      - README.md
      - LICENSE
      - CHANGELOG.md
      - docs
      - completions/pooldeck.*

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb]
    file_name_template: "{{.ConventionalFileName}}"
    maintainer: pooldeck maintainers
    description: |-
      Terminal dashboard for managed Kubernetes node pools
      Browses, watches and edits the node pools of Alibaba Cloud ACK, GKE,
      GKE on AWS and GKE on VMware.
    license: Apache-2.0
    section: admin
    recommends: [ca-certificates]
    contents:
      - src: completions/pooldeck.bash
        dst: /usr/share/bash-completion/completions/pooldeck
        file_info: { mode: 0644 }
      - src: completions/pooldeck.zsh
        dst: /usr/share/zsh/vendor-completions/_pooldeck
        file_info: { mode: 0644 }
      - src: completions/pooldeck.fish
        dst: /usr/share/fish/vendor_completions.d/pooldeck.fish
        file_info: { mode: 0644 }
      - src: LICENSE
        dst: /usr/share/doc/pooldeck/copyright
        file_info: { mode: 0644 }

release:
  # A checkout with no remote has nowhere to publish, and can still build.
  disable: "{{ not .GitURL }}"

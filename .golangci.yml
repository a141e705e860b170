version: "2"
run:
  tests: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, nilerr, nolintlint, unconvert, wastedassign]
  settings:
    depguard:
      rules:
        model:
          files: ["**/model/**", "!$test"]
          deny:
            - {pkg: pooldeck/providers, desc: model imports nothing of ours}
            - {pkg: pooldeck/ui, desc: model imports nothing of ours}
            - {pkg: pooldeck/keymap, desc: model imports nothing of ours}
            - {pkg: pooldeck/internal, desc: model imports nothing of ours}
            - {pkg: charm.land, desc: model knows no terminal}
            - {pkg: net/http, desc: model does no I/O}
        providers:
          files: ["**/providers/**", "!$test"]
          deny:
            - {pkg: charm.land, desc: providers know no terminal}
            - {pkg: pooldeck/ui, desc: providers import only model}
            - {pkg: pooldeck/keymap, desc: providers import only model}
            - {pkg: pooldeck/internal, desc: providers import only model}
        ui:
          files: ["**/ui/**"]
          deny:
            - {pkg: pooldeck/providers, desc: ui declares the interfaces it needs over model types}
            - {pkg: pooldeck/internal/apply, desc: internal/cli hands ui the write path}
            - {pkg: pooldeck/internal/journal, desc: internal/cli hands ui the journal}
            - {pkg: pooldeck/internal/config, desc: internal/cli hands ui its options}
            - {pkg: pooldeck/internal/sandbox, desc: ui knows no cloud}
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          deny:
            - {pkg: pooldeck/providers, desc: a sandbox that shared the providers' code would confirm their mistakes}
            - {pkg: pooldeck/model, desc: a sandbox that shared the providers' code would confirm their mistakes}
formatters:
  enable: [gofmt]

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
        only-app-names-clouds:
          files: ["$all", "!$test", "!**/internal/app/clouds.go", "!**/providers/ack/**", "!**/providers/gke*/**", "!**/providers/google/**"]
          deny:
            - {pkg: pooldeck/providers/ack, desc: a cloud is named only in its package and in the list in app}
            - {pkg: pooldeck/providers/gke, desc: a cloud is named only in its package and in the list in app}
            - {pkg: pooldeck/providers/google, desc: a cloud is named only in its package and in the list in app}
        settings:
          files: ["**/model/settings/**", "!$test"]
          deny:
            - {pkg: pooldeck/model$, desc: pools are made of settings}
        workload:
          files: ["**/model/workload/**", "!$test"]
          list-mode: strict
          allow: [$gostd, pooldeck/model/words, k8s.io/api/, k8s.io/apimachinery/, k8s.io/component-helpers/, github.com/go-logr/logr]
        nouns:
          files: ["**/model/*.go", "!$test"]
          deny:
            - {pkg: pooldeck/model/plan, desc: plans are made from the nouns}
            - {pkg: pooldeck/model/describe, desc: the nouns hold no screen text}
        writes:
          files: ["**/internal/apply/**", "**/internal/inventory/**", "**/internal/store/**", "!$test"]
          deny:
            - {pkg: pooldeck/providers/poll, desc: a write rests on fresh reads}
            - {pkg: pooldeck/internal/config, desc: app hands over what is configured}
            - {pkg: pooldeck/ui, desc: the front ends only draw a Review}
        inventory:
          files: ["**/internal/inventory/**", "!$test"]
          deny:
            - {pkg: pooldeck/internal/apply, desc: the inventory only reads}
        ui:
          files: ["${config-path}/ui/*.go", "${config-path}/ui/**"]
          deny:
            - {pkg: pooldeck/providers, desc: a screen declares the interfaces that it needs over model types}
            - {pkg: pooldeck/internal, desc: a screen declares the interfaces that it needs over model types}
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          deny:
            - {pkg: pooldeck/providers, desc: a sandbox that shared the providers' code would confirm their mistakes}
            - {pkg: pooldeck/model, desc: a sandbox that shared the providers' code would confirm their mistakes}
formatters:
  enable: [gofmt]

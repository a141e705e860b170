package main

import (
	"fmt"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pooldeck/internal/app"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/query"
	"pooldeck/ui"
	"pooldeck/ui/screen"
)

// still is a backend with only what drawing the list needs.
type still struct{ screen.Backend }

func (still) Open(*model.Pool)          {}
func (still) Locked(*model.Pool) string { return "" }

func dashboard(b *testing.B, fleet *model.Fleet, spec query.ViewSpec) *ui.Root {
	catalog := query.NewCatalog(app.BuiltIn.Schemas())
	view, err := catalog.View(spec)
	if err != nil {
		b.Fatal(err)
	}
	root := ui.New(b.Context(), ui.Options{Backend: still{}, Keys: keymap.Default(), Catalog: catalog, View: view, Theme: "dark"})
	root.Update(tea.WindowSizeMsg{Width: 160, Height: 48})
	root.Session.Fleet = fleet
	root.Session.Top().(screen.Follower).FleetChanged()
	return root
}

func press(root *ui.Root, keys string) {
	for _, key := range keys {
		root.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

// Each iteration is one key and the frame that follows it.
func BenchmarkKey(b *testing.B) {
	fleet := testkit.New(b, sandbox.Options{Pools: largeFleet, Quiet: true}).Fleet()
	for _, typed := range []string{"prod", "kubelet.podPidsLimit>1000", "allocatable.memory>100"} {
		b.Run("filter:"+typed, func(b *testing.B) {
			root := dashboard(b, fleet, query.ViewSpec{})
			press(root, "/"+typed[:len(typed)-1])
			keys := []tea.KeyPressMsg{{Code: rune(typed[len(typed)-1]), Text: typed[len(typed)-1:]}, {Code: tea.KeyBackspace}}
			for i := 0; b.Loop(); i++ {
				root.Update(keys[i%2])
				root.View()
			}
		})
	}
	for _, field := range []string{"name", "version", "allocatable.memory"} {
		b.Run("sort:"+field, func(b *testing.B) {
			root := dashboard(b, fleet, query.ViewSpec{Sort: field})
			for b.Loop() {
				press(root, "O")
				root.View()
			}
		})
	}
}

func BenchmarkAudit(b *testing.B) {
	for _, pools := range []int{1000, largeFleet} {
		fleet := testkit.New(b, sandbox.Options{Pools: pools, Quiet: true}).Fleet()
		b.Run(fmt.Sprint("pools:", pools), func(b *testing.B) {
			for b.Loop() {
				audit.Run(fleet, query.Query{}, nil)
			}
		})
	}
}

package main

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pooldeck/internal/app"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/query"
	"pooldeck/ui"
	"pooldeck/ui/uitest"
)

// dashboard shows a fleet at 160x48, with the detail pane beside the list.
func dashboard(b *testing.B, fleet *model.Fleet, spec query.ViewSpec) *ui.Root {
	cloud := uitest.NewCloud()
	options := cloud.Options()
	options.Catalog = query.NewCatalog(app.BuiltIn.Schemas())
	view, err := options.Catalog.View(spec)
	if err != nil {
		b.Fatal(err)
	}
	options.View = view
	root := ui.New(b.Context(), options)
	cloud.Snapshots <- fleet

	messages := make(chan tea.Msg, 100)
	messages <- tea.WindowSizeMsg{Width: 160, Height: 48}
	for root.Fleet() != fleet {
		msg := <-messages
		commands, isBatch := msg.(tea.BatchMsg)
		if !isBatch {
			_, command := root.Update(msg)
			commands = tea.BatchMsg{command}
		}
		for _, command := range commands {
			if command != nil {
				go func() { messages <- command() }()
			}
		}
	}
	return root
}

// press draws a frame after each key, as Bubble Tea does.
func press(root *ui.Root, keys string) {
	for _, key := range keys {
		root.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		root.View()
	}
}

func largeSandboxFleet(b *testing.B) *model.Fleet {
	return testkit.New(b, sandbox.Options{Pools: largeFleet, Quiet: true}).Fleet()
}

// Each iteration is one key and the frame that follows it.
func BenchmarkKey(b *testing.B) {
	fleet := largeSandboxFleet(b)
	for _, typed := range []string{"prod", "kubelet.podPidsLimit>1000", "allocatable.memory>100"} {
		b.Run("filter:"+typed, func(b *testing.B) {
			root := dashboard(b, fleet, query.ViewSpec{})
			last := len(typed) - 1
			press(root, "/"+typed[:last])
			keys := []tea.KeyPressMsg{uitest.Key(typed[last:]), uitest.Key("backspace")}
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
			}
		})
	}
	b.Run("cursor", func(b *testing.B) {
		root := dashboard(b, fleet, query.ViewSpec{})
		for i := 0; b.Loop(); i++ {
			press(root, string("jk"[i/200%2]))
		}
	})
	b.Run("cursor:palette", func(b *testing.B) {
		root := dashboard(b, fleet, query.ViewSpec{})
		press(root, ":")
		keys := []tea.KeyPressMsg{uitest.Key("down"), uitest.Key("up")}
		for i := 0; b.Loop(); i++ {
			root.Update(keys[i%2])
			root.View()
		}
	})
}

// Each iteration types a whole text into the filter, a key at a time, and then leaves it.
func BenchmarkPaste(b *testing.B) {
	fleet := largeSandboxFleet(b)
	for _, length := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint("characters:", length), func(b *testing.B) {
			root := dashboard(b, fleet, query.ViewSpec{})
			for b.Loop() {
				press(root, "/"+strings.Repeat("prod ", length/5))
				root.Update(uitest.Key("esc"))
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

package ui_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/ui"
	"pooldeck/ui/uitest"
)

// wander presses random keys and clicks, and returns the frames at long intervals, so that most states are never drawn.
func wander(t *testing.T, seed uint64, draws bool) []string {
	var keys []string
	for _, binding := range keymap.Default().Bindings {
		if binding.Action != keymap.EditYAML && binding.Action != keymap.Mouse {
			keys = append(keys, binding.Keys...)
		}
	}
	keys = append(keys, strings.Fields("1 9 enter enter esc esc pgdown pgdown")...)
	sizes := [][2]int{{80, 24}, {160, 48}, {40, 9}}
	var frames []string
	uitest.Run(t, func(d *uitest.Dashboard) {
		random := rand.New(rand.NewPCG(seed, 1))
		d.Draws = draws
		d.Show(uitest.Fleet())
		for step := range 600 {
			d.Send(uitest.Key(keys[random.IntN(len(keys))])).Wait(1013 * time.Millisecond)
			if random.IntN(3) == 0 {
				x, y := random.IntN(90), random.IntN(14)
				wheel := []tea.MouseButton{tea.MouseWheelUp, tea.MouseWheelDown}[random.IntN(2)]
				d.ClickAt(x, y).Send(tea.MouseWheelMsg{X: x, Y: y, Button: wheel}).ClickAt(x, y)
			}
			if random.IntN(20) == 0 {
				size := sizes[random.IntN(len(sizes))]
				d.Resize(size[0], size[1])
			}
			if step%40 == 0 {
				frames = append(frames, d.Frame())
			}
		}
	})
	return frames
}

func TestBehaviourDoesNotDependOnDrawing(t *testing.T) {
	for seed := range uint64(3) {
		drawn, undrawn := wander(t, seed, true), wander(t, seed, false)
		for i := range drawn {
			if drawn[i] != undrawn[i] {
				t.Fatalf("seed %d: with View after every message:\n%s\nwithout:\n%s", seed, drawn[i], undrawn[i])
			}
		}
	}
}

func TestAKeyThatOpensAScreenTakesEffectBeforeAnyCommandHasRun(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet())
		for _, key := range ":Delete" {
			d.Root.Update(uitest.Key(string(key)))
		}
		d.Sees("Actions, views and pools", ": Delete")
	})
}

func countBells(d *uitest.Dashboard) int {
	bells := 0
	for _, msg := range d.Seen {
		if raw, ok := msg.(tea.RawMsg); ok && strings.HasPrefix(fmt.Sprint(raw.Msg), "\a") {
			bells++
		}
	}
	return bells
}

// withOperation is the fleet with one operation, on its first pool.
func withOperation(status model.Status) (*model.Fleet, *model.Operation) {
	fleet := uitest.Fleet()
	operation := uitest.Operation("op-20", fleet.Pools[0], status)
	fleet.Operations = []model.Operation{operation}
	fleet.Active = map[model.Key]model.Operation{}
	if operation.InFlight() {
		fleet.Active[fleet.Pools[0].Key] = operation
	}
	return fleet, &operation
}

func TestAWritesResultIsNotReplacedWhenTheFleetLaterShowsItsEnd(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Mark, keymap.Scale).Type("9").Press(keymap.Review)
		d.Rest().Press(keymap.NextButton, keymap.Choose)
		during, running := withOperation(model.InProgress)
		d.Cloud.Progress <- plan.Progress{Pool: during.Pools[0], Operation: running}
		d.Settle().Show(during).Sees("accepted; following it")

		after, ended := withOperation(model.Succeeded)
		d.Cloud.Progress <- plan.Progress{Pool: after.Pools[0], Operation: ended}
		d.Cloud.Results <- journal.Entry{Result: journal.Done}
		d.Settle().Sees("prod/web: done").Show(after).Sees("prod/web: done")
		if bells := countBells(d); bells != 1 {
			d.T.Errorf("the bell rang %d times", bells)
		}
	})
}

func TestTheEndOfSomeoneElsesRolloutOnAMarkedPoolIsAnnounced(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		during, _ := withOperation(model.InProgress)
		after, _ := withOperation(model.Succeeded)
		d.Show(during).Press(keymap.Mark).Show(after).Sees("prod/web: upgrade nodes succeeded")
		if bells := countBells(d); bells != 1 {
			d.T.Errorf("the bell rang %d times", bells)
		}
	})
}

func TestALongRunOfKeysReachesTheInputWholeAndInOrder(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		// Words that name keys must stay words when they are handed over together.
		want := strings.Repeat("a", 54) + "enter" + strings.Repeat(" esc 池", 30)
		d.Show(uitest.Fleet()).Press(keymap.Edit).Set("machine.type", want).Press(keymap.Review).Rest()
		d.Type("prod/web").Press(keymap.Choose)
		if got := (<-d.Cloud.Applied).Plan.Change.Edits[0].Value.Text; got != want {
			d.T.Errorf("sent %q, want %q", got, want)
		}
	})
}

func TestAnIdleDashboardWakesEveryTenSeconds(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Wait(time.Minute)
		d.Seen = nil
		d.Wait(10 * time.Minute)
		if len(d.Seen) > 60 {
			d.T.Errorf("it woke %d times in ten minutes", len(d.Seen))
		}
	})
}

func TestCloudTextIsInertOnEveryScreen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		const hostile = "x\x1b[2J\x1b]0;owned\a\u202e\u0085y"
		fleet := uitest.Fleet()
		fleet.Pools[0] = uitest.Pool(uitest.North, "prod", hostile, 6, "labels."+hostile, hostile, settings.KeyMachineType, hostile)
		fleet.Pools[0].Messages = []string{hostile}
		fleet.Operations[0].Kind = hostile
		fleet.Sources[0].Caveat = hostile
		d.Show(fleet).Resize(160, 48)
		for _, actions := range [][]keymap.Action{
			{keymap.Copy}, {keymap.Open, keymap.NextTab, keymap.NextTab}, {keymap.YAML}, {keymap.Scale}, {keymap.Delete},
			{keymap.Edit, keymap.NextGroup, keymap.NextField}, {keymap.Steer}, {keymap.Upgrade},
			{keymap.ShowRollouts}, {keymap.ShowSources}, {keymap.MarkAll, keymap.ComparePool},
		} {
			content := d.Press(actions...).Rest().Sees("[2J").Root.View().Content
			if strings.ContainsFunc(coloursAndNewlines.ReplaceAllString(content, ""), safetext.Unsafe) {
				d.T.Errorf("after %v the frame holds a control character: %q", actions, content)
			}
			d.Press(keymap.Back)
		}
	})
}

var coloursAndNewlines = regexp.MustCompile("\x1b\\[[0-9;]*m|\n")

func TestTheLogNamesMessagesAndHoldsNoText(t *testing.T) {
	var log bytes.Buffer
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.YAML, keymap.Edit).Set("labels", "note=池").Send(tea.PasteMsg{Content: "pastedword"})
		d.Press(keymap.Revert).Type("note=typedword").Press(keymap.Review, keymap.Review).Rest()
		d.Press(keymap.CopySet, keymap.NextButton, keymap.Choose)
		d.Cloud.Results <- journal.Entry{Result: journal.Rejected, Message: "typedword is not allowed"}
		d.Settle().Sees("typedword")
	}, func(options *ui.Options) {
		options.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	for _, want := range []string{
		"type=ui.snapshotMsg pools=5", "type=tea.KeyPressMsg\n", "type=tea.PasteMsg\n", "type=screen.ActionMsg action=edit",
		"type=screen.CopyMsg\n", "type=confirm.reviewedMsg", "type=writes.StartMsg", "outcome=refused",
	} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q", want)
		}
	}
	for _, unwanted := range []string{"typedword", "pastedword", "池", uitest.Secret, "joinToken"} {
		if strings.Contains(log.String(), unwanted) {
			t.Errorf("the log holds %q", unwanted)
		}
	}
}

func TestANarrowHeaderKeepsTheAgeOfTheFleet(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Resize(58, 24).Sees("2/2, <10s old")
	})
}

func TestTheHeaderFollowsOnePoolThatChangesAmongOthersThatDoNot(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		first := uitest.Fleet()
		d.Show(first).Sees("25 nodes", "✖ 1 error")
		broken := *first.Pools[0]
		broken.State = model.Error
		broken.Nodes.N -= 2
		second := *first
		second.Pools = slices.Concat([]*model.Pool{&broken}, first.Pools[1:])
		d.Show(&second).Sees("23 nodes", "✖ 2 error").Wait(3 * time.Minute)
		d.Show(&second).Press(keymap.Problems).Sees("≥3m")
		d.Show(first).Sees("25 nodes", "✖ 1 error").Lacks("prod/web")
	})
}

package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/writes"
)

func (r *Root) startWrite(msg writes.StartMsg) {
	r.run(r.writes.Start(msg))
	if msg.Review.IsBatch {
		clear(r.state.Marks)
	}
	if steering := msg.Review.Steering; steering != nil {
		r.expectBatch(steering.Status, msg.Review.Intent)
		r.openBatch(steering.Status.ID)
	}
}

// endWrite tells the operator the result, wherever they are by now.
func (r *Root) endWrite(msg writes.EndedMsg) {
	run := r.writes.End(msg)
	isOnScreen := slices.ContainsFunc(r.stack, func(open screen.Screen) bool {
		follower, ok := open.(writes.Follower)
		return ok && follower.Follows(msg.Run)
	})
	if steering := run.Review().Steering; steering != nil {
		isOnScreen = r.showsBatch(steering.Status.ID)
		r.endBatch(steering.Status, msg.Result)
	}
	r.broadcast(msg)

	result := msg.Result
	if !run.Review().IsBatch {
		result.Target = run.Review().Pools[0].Pool.Short()
	}
	report := strings.Join(result.Report(), "; ")
	switch {
	case result.Result.OK():
		r.say(text.Good, "✔ "+result.Report()[0])
	case result.Result == journal.Cancelled:
		r.say(text.Warn, "○ "+result.Report()[0])
	case !isOnScreen:
		r.alert(report)
	}
	if run.TookTime() {
		r.announce(report)
	}
}

// quit has to be asked twice when it would leave part of a write unsent.
func (r *Root) quit(by keymap.Action) {
	const secondThoughts = 10 * time.Second
	var unsent []string
	for _, run := range r.writes.Runs() {
		unsent = append(unsent, run.NotStarted()...)
	}
	wasWarned := r.state.Now.Sub(r.quitAsked) < secondThoughts || by == keymap.ForceQuit && r.justForced
	if len(unsent) == 0 || wasWarned {
		r.run(tea.Quit)
		return
	}
	r.quitAsked = r.state.Now
	r.say(text.Warn, fmt.Sprintf("Press %s again to quit. Not started (%d): %s",
		r.keyFor(by), len(unsent), strings.Join(unsent, ", ")))
}

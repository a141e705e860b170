package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/spf13/cobra"

	"pooldeck/internal/apply"
	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/providers/parallel"
	"pooldeck/providers/poll"
	"pooldeck/ui"
	"pooldeck/ui/glyph"
)

// backend hands the screens the poller and the write path.
type backend struct {
	*poll.Poller
	*apply.Service
	*inventory.Inventory
	world *world
}

func (b backend) Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry {
	return b.Run(ctx, consent, apply.RunOptions{Wait: true, Progress: progress})
}

func (b backend) Template(path string, schema *model.Schema) (*model.Pool, error) {
	return readTemplate(path, strings.NewReader(""), schema)
}

func (b backend) Unfinished(ctx context.Context) []string { return b.world.recover(ctx) }

func (a *app) dashboard(cmd *cobra.Command, terms []string, choice *viewChoice) error {
	if terminal(a.streams.Out) == nil {
		hint := "use `pooldeck list` in a pipe or a script"
		if len(terms) > 0 && len(cmd.SuggestionsFor(terms[0])) > 0 {
			hint = "did you mean `pooldeck " + cmd.SuggestionsFor(terms[0])[0] + "`?"
		}
		return errors.New("the dashboard needs a terminal; " + hint)
	}
	if glyph.DumbTerminal() {
		return errors.New("the dashboard needs a terminal that can move its cursor, and TERM is dumb; " +
			"use `pooldeck list`, or set TERM to your terminal's type, such as xterm-256color")
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	root, err := a.newDashboard(ctx, terms, choice)
	if err != nil {
		return err
	}
	program := tea.NewProgram(root, tea.WithContext(ctx), tea.WithOutput(a.streams.Out), tea.WithoutSignalHandler())
	root.Session.Send = program.Send
	parallel.BeforePanic(func() {
		root.Close()
		_ = program.ReleaseTerminal()
	})
	_, err = program.Run()
	cancel()
	root.Close()
	finished := a.reportUnfinished(root)
	if err != nil && cmd.Context().Err() == nil {
		return &exit{exitFailed, fmt.Sprintf("the dashboard stopped: %v", err)}
	}
	if !finished {
		return &exit{status: exitFailed}
	}
	return nil
}

func (a *app) newDashboard(ctx context.Context, terms []string, choice *viewChoice) (*ui.Root, error) {
	w, err := a.world()
	if err != nil {
		return nil, err
	}
	view, err := choice.resolve(w, terms, nil)
	if err != nil {
		return nil, err
	}
	if a.flags.readOnly && w.mode != ui.FileMode {
		w.mode = strings.TrimSpace(w.mode + " READ-ONLY")
	}
	w.Fleet = func(context.Context) *model.Fleet { return w.poller.Snapshot() }
	return ui.New(ctx, ui.Options{
		Policies: w.Policies,
		Backend:  backend{w.poller, w.Service, w.Inventory, w}, Keys: w.config.Keys, Catalog: w.catalog, Silences: w.config.Silences,
		View: view, Views: w.config.Views, Theme: w.config.Theme, Mode: w.mode, Start: func() { w.poller.Poll(ctx) },
		ASCII: glyph.NeedASCII(),
	}), nil
}

// reportUnfinished gives writes that were under way a moment to journal where they stand, and says so.
// It reports whether all that was confirmed has been accepted.
func (a *app) reportUnfinished(root *ui.Root) (finished bool) {
	finished = true
	patience, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	for _, run := range root.Session.Runs {
		select {
		case result := <-run.Done:
			// Line by line, so that a newline in the cloud's text cannot forge a line of the report.
			for _, line := range result.Report() {
				a.err.Linef("%s", line)
			}
			finished = finished && result.Result.OK()
		case <-patience.Done():
			a.err.Linef("%s: a write was under way; the next start says what became of it", run.Review.Pools[0].Pool)
			finished = false
		}
	}
	return finished
}

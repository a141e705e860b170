package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/spf13/cobra"

	"pooldeck/providers/parallel"
	"pooldeck/ui"
	"pooldeck/ui/glyph"
)

func (in *invocation) dashboard(cmd *cobra.Command, terms []string, choice *viewChoice) error {
	if terminal(in.streams.Out) == nil {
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
	a, err := in.newApp()
	if err != nil {
		return err
	}
	view, err := choice.resolveForDashboard(a, terms)
	if err != nil {
		return err
	}
	root := a.Dashboard(ctx, view)
	program := tea.NewProgram(root,
		tea.WithContext(ctx), tea.WithOutput(in.streams.Out), tea.WithoutSignalHandler(), restWhileUntouched(ctx, root))
	parallel.BeforePanic(func() {
		root.Close()
		_ = program.ReleaseTerminal()
	})
	_, err = program.Run()
	cancel()
	root.Close()
	finished := in.reportUnfinished(root)
	if err != nil && cmd.Context().Err() == nil {
		return &exit{exitFailed, fmt.Sprintf("the dashboard stopped: %v", err)}
	}
	if !finished {
		return &exit{status: exitFailed}
	}
	return nil
}

// reportUnfinished gives writes that were under way a moment to journal where they stand, and says so.
// It reports whether all that was confirmed has been accepted.
func (in *invocation) reportUnfinished(root *ui.Root) (finished bool) {
	finished = true
	patience, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	for _, run := range root.Runs() {
		select {
		case result := <-run.Done():
			// Line by line, so that a newline in the cloud's text cannot forge a line of the report.
			for _, line := range result.Report() {
				in.err.Linef("%s", line)
			}
			finished = finished && result.Result.OK()
		case <-patience.Done():
			in.err.Linef("%s: a write was under way; the next start says what became of it", run.Review().Pools[0].Pool)
			finished = false
		}
	}
	return finished
}

package cli

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/ui/glyph"
)

// readingCommands only read, so their --timeout bounds all that they do.
var readingCommands = []string{"list", "get", "nodes", "diff", "audit", "doctor"}

// leastReadingTime keeps a short --timeout, meant for a rollout, from cutting off the search for its pool.
const leastReadingTime = 5 * time.Second

func addReadingTimeouts(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if slices.Contains(readingCommands, cmd.Name()) {
			cmd.Flags().Duration("timeout", 0, "stop reading after this `DURATION`, and print what there is")
		}
	}
}

// applyTimeout makes --timeout, where a command has it, bound the reading of the clouds.
func (in *invocation) applyTimeout(cmd *cobra.Command) error {
	timeout, _ := cmd.Flags().GetDuration("timeout") // zero without the flag
	switch {
	case timeout < 0:
		return errNegativeTimeout
	case timeout == 0:
	case slices.Contains(readingCommands, cmd.Name()):
		ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
		cmd.SetContext(ctx)
		in.cleanups = append(in.cleanups, cancel)
	default:
		in.readingLimit = max(timeout, leastReadingTime)
	}
	return nil
}

// reading lasts for as long as replies keep coming, and shows progress on a terminal.
// Call done before printing anything.
func (in *invocation) reading(ctx context.Context) (_ context.Context, done func()) {
	release := func() {}
	if in.readingLimit > 0 {
		ctx, release = context.WithTimeout(ctx, in.readingLimit)
	}
	ctx, cancel := providers.WithPatience(ctx, app.LongestSilence)
	var showing sync.WaitGroup
	if terminal(in.streams.Err) != nil && !glyph.DumbTerminal() {
		showing.Go(func() { in.showReading(ctx) })
	}
	return ctx, func() {
		cancel()
		release()
		showing.Wait()
	}
}

// showReading redraws one short line until the context ends. A quick command shows none.
func (in *invocation) showReading(ctx context.Context) {
	start := time.Now()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for isDrawn := false; ; isDrawn = true {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			if isDrawn {
				in.err.Raw("\r" + ansi.EraseLineRight)
			}
			return
		}
		bytes, isQueued := providers.Progress(ctx)
		line := "reading: " + words.Bytes(bytes) + "B in " + words.Age(time.Since(start))
		if isQueued {
			line += ", keeping to a rate limit"
		}
		in.err.Raw("\r" + line + ansi.EraseLineRight)
	}
}

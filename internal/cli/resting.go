package cli

import (
	"context"
	"os"
	"runtime"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui"
)

// restAfter is how long a dashboard goes untouched before it keeps to one processor.
const restAfter = 3 * time.Second

// restWhileUntouched keeps the process to one processor while nobody is using the dashboard and its fleet has
// loaded. Polls are many small jobs, and waking a second processor for each costs a fifth of all that they take.
func restWhileUntouched(ctx context.Context, root *ui.Root) tea.ProgramOption {
	inUse := make(chan struct{}, 1)
	if os.Getenv("GOMAXPROCS") == "" {
		go restBetween(ctx, inUse)
	}
	return tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
		if isInput(msg) || root.Fleet().Loading() {
			select {
			case inUse <- struct{}{}:
			default:
			}
		}
		return msg
	})
}

func isInput(msg tea.Msg) bool {
	switch msg.(type) {
	case tea.KeyMsg, tea.MouseMsg, tea.PasteMsg:
		return true
	}
	return false
}

func restBetween(ctx context.Context, inUse <-chan struct{}) {
	isResting := false
	untouched := time.NewTimer(restAfter)
	for ctx.Err() == nil {
		select {
		case <-untouched.C:
			runtime.GOMAXPROCS(1)
			isResting = true
			continue
		case <-inUse:
			untouched.Reset(restAfter)
		case <-ctx.Done():
		}
		if isResting {
			runtime.SetDefaultGOMAXPROCS()
			isResting = false
		}
	}
}

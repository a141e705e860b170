package cli

import (
	"context"
	"testing"

	"pooldeck/ui"
)

// NewDashboard is the dashboard on the environment's fleet, without a terminal.
func NewDashboard(ctx context.Context, tb testing.TB) *ui.Root {
	tb.Helper()
	a := &app{}
	root, err := a.newDashboard(ctx, nil, &viewChoice{})
	if err != nil {
		tb.Fatal(err)
	}
	for _, cleanup := range a.cleanups {
		tb.Cleanup(cleanup)
	}
	return root
}

package ui

import (
	"slices"

	"pooldeck/ui/screen"
)

// reportNeededPods tells the poller whose pods the top screens need, so that no other cluster is read.
func (r *Root) reportNeededPods() {
	var need screen.PodsNeed
	for _, each := range slices.Backward(r.stack) {
		if reader, ok := each.(screen.PodsReader); ok {
			need = reader.NeedsPods()
			break
		}
	}
	if need.Name != r.neededPods {
		r.neededPods = need.Name
		r.options.Poller.WantUsage(need.Of)
	}
}

package describe

import (
	"fmt"

	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// Request is one resource of a pool: what its pods request, of what its nodes leave for them.
type Request struct {
	Resource
	Requested, Allocatable int64
}

// poolCPU writes whole pools' CPU, where thousandths of a core are noise.
var poolCPU = Resource{Name: CPU.Name, Title: CPU.Title, Format: func(millis int64) string {
	const rough, tenth = 10_000, 100
	if millis >= rough {
		millis = (millis + tenth/2) / tenth * tenth
	}
	return words.Millis(millis)
}}

// Requests are those of CPU, memory and pods. There are none for a pool without nodes.
func Requests(usage *workload.Summary) []Request {
	if len(usage.Nodes) == 0 {
		return nil
	}
	return requestsOf(usage.Requested, usage.Allocatable)
}

func requestsOf(requested, allocatable workload.Resources) []Request {
	return []Request{
		{poolCPU, requested.CPU, allocatable.CPU},
		{Memory, requested.Memory, allocatable.Memory},
		{Pods, requested.Pods, allocatable.Pods},
	}
}

// Percent is how much of allocatable is requested.
func (r Request) Percent() float64 {
	return 100 * float64(r.Requested) / float64(max(r.Allocatable, 1))
}

func (r Request) String() string {
	return fmt.Sprintf("%.0f%% (%s of %s)", r.Percent(), r.Format(r.Requested), r.Format(r.Allocatable))
}

// Held names the budget and the pod that keep a pool's cordoned nodes from emptying, or is "".
func Held(usage *workload.Summary) string {
	if usage == nil || len(usage.Held) == 0 {
		return ""
	}
	hold := usage.Held[0]
	text := fmt.Sprintf("budget %s/%s holds pod %s on %s", hold.Namespace, hold.Budget, hold.Pod, hold.Node)
	if others := len(usage.Held) - 1; others > 0 {
		text += ", and " + words.Plural(others, "more pod") + " may not be evicted"
	}
	return safetext.Clean(text)
}

package audit

import (
	"fmt"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// usageCheck looks at what runs on one pool. Its message is "" when nothing is wrong.
type usageCheck func(*workload.Summary) (message string)

// onUsage runs a check on the pools whose cluster has been read. The report counts the others.
func onUsage(severity diagnostic.Severity, look usageCheck) check {
	return func(pool *model.Pool) (diagnostic.Finding, bool) {
		usage, _ := pool.Usage()
		if usage == nil {
			return diagnostic.Finding{}, false
		}
		message := look(usage)
		return diagnostic.Finding{Severity: severity, Message: safetext.Clean(message)}, message != ""
	}
}

func budgetBlocksDrain(usage *workload.Summary) string {
	if len(usage.Blocking) == 0 {
		return ""
	}
	hold := usage.Blocking[0]
	message := fmt.Sprintf("budget %s/%s would block a drain: %s", hold.Namespace, hold.Budget, hold.Reason)
	return message + andOthers(len(usage.Blocking), "budget")
}

func noSpareNode(usage *workload.Summary) string {
	if len(usage.NoSpare) == 0 {
		return ""
	}
	stuck := usage.NoSpare[0]
	message := fmt.Sprintf("losing one node would strand %s: %s", stuck.Ref, stuck.Reason)
	return message + andOthers(len(usage.NoSpare), "workload")
}

func strandedPods(usage *workload.Summary) string {
	if len(usage.Pending) == 0 {
		return ""
	}
	stuck := usage.Pending[0]
	message := fmt.Sprintf("%s has %s Pending: %s", stuck.Ref, words.Plural(stuck.Pods, "pod"), stuck.Reason)
	return message + andOthers(len(usage.Pending), "workload")
}

func andOthers(count int, noun string) string {
	if count == 1 {
		return ""
	}
	return " (and " + words.Plural(count-1, "more "+noun) + ")"
}

// podsUnread reports whether the rules above could not all be tried on a pool.
func podsUnread(pool *model.Pool) bool {
	usage, _ := pool.Usage()
	return usage == nil || pool.ClusterUsage.BudgetsUnread != ""
}

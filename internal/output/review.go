package output

import (
	"slices"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
)

// Review prints what a write would do. Its dangers, warnings and refusals go to problems.
func (p *Printer) Review(review *plan.Review, withRequests bool, problems *Printer) {
	if !review.IsBatch {
		p.onePool(review, withRequests, problems)
		return
	}
	if len(review.Pools) > 0 {
		p.Linef("%s", review.Title)
		p.totals(review, problems)
	}
	for _, pool := range review.Pools {
		p.poolReview(pool, withRequests, problems)
	}
	for _, skip := range review.Skipped {
		p.skip(skip, problems)
	}
	// The totals have scrolled away by the time of the question.
	if len(review.Pools) > 1 {
		p.Linef("In all:")
		p.totals(review, problems)
	}
	for _, sentence := range review.Procedure {
		p.Linef("%s", sentence)
	}
}

func (p *Printer) onePool(review *plan.Review, withRequests bool, problems *Printer) {
	pool := review.Pools[0]
	if review.Status != plan.ReviewUnchanged {
		p.poolReview(pool, withRequests, problems)
		for _, offer := range review.Offers {
			p.Linef("  to %s instead: %s", offer.Text, offer.Command)
		}
		for _, sentence := range review.Procedure {
			p.Linef("%s", sentence)
		}
		return
	}
	p.Linef("%s: no change", pool.Pool)
	p.findings(pool.Findings, problems)
}

func (p *Printer) totals(review *plan.Review, problems *Printer) {
	for _, total := range review.Totals {
		p.Linef("  %s", total)
	}
	problems.dangers(review.Dangers)
}

func (p *Printer) skip(skip plan.Skip, problems *Printer) {
	if skip.Kind != plan.SkipSettled {
		problems.Linef("skipped %s: %s", skip.Pool, skip.Reason)
		return
	}
	p.Linef("%s: no change", skip.Pool)
	for _, warning := range skip.Warnings() {
		problems.Linef("warning: %s: %s", skip.Pool.Short(), warning)
	}
}

func (p *Printer) poolReview(pool plan.PoolReview, withRequests bool, problems *Printer) {
	title := pool.Title
	if pool.IsCanary {
		title += " (canary)"
	}
	p.Linef("%s", title)
	var rows [][]string
	for _, diff := range pool.Diff {
		change := diff.New
		if diff.Old != "" {
			change = diff.Old + " → " + change
		}
		if diff.Note != "" {
			change += "  (" + diff.Note + ")"
		}
		rows = append(rows, []string{"  " + diff.Key, change})
	}
	p.Table(rows)
	for _, line := range slices.Concat(pool.Effects, pool.Allocatable) {
		p.Linef("  %s", line)
	}
	p.pods(pool.Pods)
	p.findings(pool.Findings, problems)
	problems.dangers(pool.Dangers)
	if withRequests {
		p.requests(pool)
	}
}

func (p *Printer) dangers(dangers []plan.Danger) {
	for _, danger := range dangers {
		p.Linef("danger: %s", danger.Message)
	}
}

func (p *Printer) findings(findings []diagnostic.Finding, problems *Printer) {
	for _, finding := range findings {
		if finding.Severity <= diagnostic.Warning {
			problems.Linef("%s: %s", finding.Severity, finding.Message)
		} else {
			p.Linef("  %s: %s", finding.Severity, finding.Message)
		}
	}
}

// requests prints what would be sent, and the commands that do the same.
func (p *Printer) requests(pool plan.PoolReview) {
	requests := pool.Requests()
	if len(requests) == 0 {
		return
	}
	for _, request := range requests {
		p.Lines("\n" + request)
	}
	for _, command := range []string{pool.Command(), pool.VendorCommand()} {
		if command != "" {
			p.Raw("\n")
			p.Linef("$ %s", command)
		}
	}
}

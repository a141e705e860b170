package output

import (
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
)

// pods prints what a plan does to pods. The dangers among them are told again with the plan's others.
func (p *Printer) pods(pods plan.Pods) {
	var rows [][]string
	for _, line := range pods.Lines() {
		if line.Name == "" {
			rows = append(rows, []string{"  " + line.Reason})
		} else {
			rows = append(rows, []string{"    " + line.Name, line.Outcome, line.Reason})
		}
	}
	p.Table(rows)
}

// requestedRows are empty for a pool whose pods are unknown.
func requestedRows(pool *model.Pool) [][]string {
	usage, _ := pool.Usage()
	if usage == nil {
		return nil
	}
	var rows [][]string
	for _, request := range describe.Requests(usage) {
		rows = append(rows, []string{"requested." + request.Name, request.String()})
	}
	return rows
}
